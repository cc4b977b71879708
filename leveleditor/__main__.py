from leveleditor.cli.main import main

main()
