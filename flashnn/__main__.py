from flashnn.cli import main

main()
