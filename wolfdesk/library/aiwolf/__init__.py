"""The AIWolf contest's files. `docs/aiwolf.md` describes them."""
