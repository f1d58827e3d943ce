from movierec.cli.main import main

main()
