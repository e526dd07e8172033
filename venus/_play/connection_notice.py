"""Says that a client is joining or reconnecting, while the game shows nothing or stands still."""

from venus import World
from venus._play.canvas import Canvas

_NOTICES = {"joining": "Joining the server…", "reconnecting": "Connection lost. Reconnecting…"}
_WIDTH, _HEIGHT, _TOP, _SIZE = 320, 44, 24, 18
_BACK, _WORDS = (0.04, 0.05, 0.08, 0.85), (1, 0.82, 0.45, 1)


def draw(world: World, canvas: Canvas, width: float) -> None:
    if notice := _NOTICES.get(world.net.status):
        left, line = (width - _WIDTH) / 2, canvas.height_of(notice, _SIZE, _WIDTH)
        canvas.panel((left, _TOP, _WIDTH, _HEIGHT), _BACK, 6)
        canvas.text((left, _TOP + (_HEIGHT - line) / 2, _WIDTH, line), _WORDS, notice, _SIZE, "center")
