"""The process that analyses the editor's level while it is edited."""
