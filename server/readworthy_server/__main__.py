from readworthy_server.cli import main

main(prog_name="readworthy")
