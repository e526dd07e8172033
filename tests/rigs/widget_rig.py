"""A player's hands and eyes on a scene of widgets."""

EVENTS = ("pressed", "changed", "submitted", "dropped")


class Player:
    def __init__(self, game, ui, **options):
        self.world, self.heard = game.load(f"ui: {ui}", **options), []
        for name in EVENTS:
            self.world.subscribe(f"venus:{name}", lambda *values, name=name: self._hear(name, values))
        self._game = game
        self.world.step()

    def _hear(self, name, values):
        self.heard.append((name, *(getattr(each, "name", each) for each in values)))

    def take(self):
        assert not self.world.errors, str(self.world.errors[0])
        heard, self.heard = self.heard, []
        return heard

    def lua(self, body):
        return self._game.run_in(self.world, "local find = UIObject.Find " + body)

    @property
    def selected(self):
        return self.lua("return UI.GetSelected() and UI.GetSelected():GetName()")

    def select(self, name):
        self.lua(f"UI.Select(find({name!r}))")

    def value(self, name):
        return next(each["value"] for each in self.world.find(name).get().values() if "value" in each)

    def items(self, kind, name=None):
        drawn = self.world.ui_draw_list()
        return [each for each in drawn if each.kind == kind and name in (None, each.object.name)]

    def texts(self):
        return {each.fields["text"]: each.rect for each in self.items("text")}

    def middle(self, place):
        """Of a text that is drawn, or else of an object. A point is itself."""
        if not isinstance(place, str):
            return place
        x, y, width, height = self.texts().get(place) or self.lua(f"return {{find({place!r}):GetRect()}}")
        return x + width / 2, y + height / 2

    def point(self, place, down=None, source="mouse"):
        self.world.input.pointer(source, at=self.middle(place), down=down)
        self.world.step()

    def click(self, place, source="mouse"):
        self.drag(place, source=source)

    def drag(self, *places, source="mouse"):
        points = [self.middle(each) for each in places]
        self.point(points[0], True, source)
        for point in points[1:]:
            self.point(point, None, source)
        self.point(points[-1], False, source)

    def tap(self, *chords):
        """Each is a key, or keys with + between them."""
        for chord in chords:
            for down in (True, False):
                for key in chord.split("+"):
                    self.world.input.key(key, down)
                self.world.step()

    def type(self, text):
        self.world.input.text(text)
        self.world.step()

    def axis(self, name, value, frames=1):
        self.world.input.axis(name, value)
        self.world.step(frames=frames)


def widget(name, fields, at=(0, 0), size=(200, 40), more=""):
    box = f"position: {list(at)}, size: [{size[0]}, {size[1]}]"
    return f"{{name: {name}, {box}, components: [{{type: {fields}}}], {more}}}"


def scene(*entries):
    return f"[{', '.join(entries)}]"
