"""The demo game's art, as code. ../make_game_assets.py writes it out."""
