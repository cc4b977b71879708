"""The compiled step. All that the compiler reads is in this folder, because its cache is keyed on these files."""
