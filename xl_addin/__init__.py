"""Everything that a user touches: commands, tables and workbooks. The Python API is `xl_addin.api`."""
