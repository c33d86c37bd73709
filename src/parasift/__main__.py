from parasift.cli.app import main

main()
