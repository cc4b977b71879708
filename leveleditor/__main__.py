from leveleditor.cli.main import main

# The workers of `check` import this file too.
if __name__ == "__main__":
    main()
