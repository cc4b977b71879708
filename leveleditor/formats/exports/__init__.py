"""What a level is exported as. Each writer is loaded when it is first used."""
