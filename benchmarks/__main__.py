import os
import platform
import sys

# One core each, in this process and in those that it starts. It must be set before numpy loads.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")

if __name__ == "__main__":
    from .ground import builds, ground, sites
    from .interfaces import cells, commands
    from .solvers import layers, solvers
    from .training import training

    sections = {
        section.__name__: section for section in (solvers, layers, training, commands, cells, sites, ground, builds)
    }
    if unknown := set(sys.argv[1:]) - set(sections):
        sys.exit(f"No section {', '.join(unknown)}; there are {', '.join(sections)}")
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for name in sys.argv[1:] or sections:
        sections[name]()
