from wolfdesk.cli.main import main

main()
