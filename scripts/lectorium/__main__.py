from lectorium.cli.main import main

main()
