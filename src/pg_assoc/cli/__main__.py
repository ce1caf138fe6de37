from pg_assoc.cli.main import command

raise SystemExit(command())
