"""Draws the sidebar without a window, on a layout that checks what it is given against Blender, and lists it."""

from types import SimpleNamespace
from typing import NamedTuple

import bpy
from camerai import panels

_CONTAINERS = ("row", "column", "box", "split")
_ICONS = bpy.types.UILayout.bl_rna.functions["label"].parameters["icon"].enum_items.keys()


class Item(NamedTuple):
    """`name` is that of a property, an operator or a list."""

    kind: str
    text: str
    name: str = ""
    settings: object = None


class Context:
    """The real context, with a sidebar of the default width."""

    region = SimpleNamespace(width=280)

    def __getattr__(self, name):
        return getattr(bpy.context, name)


class Layout:
    use_property_split = False

    def __init__(self, items):
        self.items = items

    def __getattr__(self, name):
        assert name in (*_CONTAINERS, "separator"), name
        return lambda **options: self._checked(name, options)

    def panel(self, name, **options):
        return self._checked("panel", options), Layout(self.items)

    def label(self, **options):
        self._checked("label", options)
        self.items.append(Item("label", options.get("text", "")))

    def menu(self, name, **options):
        assert hasattr(bpy.types, name)
        self.items.append(Item("menu", options["text"], name))

    def prop(self, holder, name, **options):
        self._checked("prop", options)
        self.items.append(Item("prop", options.get("text", holder.bl_rna.properties[name].name), name))

    def prop_search(self, holder, name, source, collection, **options):
        assert hasattr(source, collection)
        self.prop(holder, name, **options)

    def template_icon_view(self, holder, name, **options):
        self._checked("template_icon_view", options)
        self.items.append(Item("pictures", getattr(holder, name), name))

    def operator(self, name, **options):
        self._checked("operator", options)
        kind = getattr(bpy.ops.camerai, name.removeprefix("camerai.")).get_rna_type()
        self.items.append(Item("operator", options.get("text", kind.name), name, SimpleNamespace()))
        return self.items[-1].settings

    def template_list(self, name, _, holder, collection, active, active_name, **options):
        self._checked("template_list", options)
        kind = getattr(bpy.types, name)
        rows = list(getattr(holder, collection))
        flags = [1] * len(rows)
        if "filter_items" in vars(kind):
            flags, _ = kind.filter_items(SimpleNamespace(bitflag_filter_item=1), Context(), holder, collection)
        lines = []
        for index, row in enumerate(rows):
            if flags[index]:
                layout = Layout([])
                arguments = [None, Context(), layout, holder, row, 0, active, active_name, index]
                kind.draw_item(*arguments[: kind.draw_item.__code__.co_argcount])
                lines.append([item.text for item in layout.items if item.text])
        self.items.append(Item("list", "", name, lines))

    def _checked(self, function, options):
        assert options.keys() <= set(bpy.types.UILayout.bl_rna.functions[function].parameters.keys())
        assert options.get("icon", "NONE") in _ICONS
        return Layout(self.items)


def drawn(name):
    """The items of a panel, such as "camera" or "problems", with all its sections open."""
    layout = Layout([])
    getattr(bpy.types, f"CAMERAI_PT_{name}").draw(SimpleNamespace(layout=layout), Context())
    return layout.items


def all_panels():
    return [kind.__name__.removeprefix("CAMERAI_PT_") for kind in panels.CLASSES if "_PT_" in kind.__name__]


def words(name):
    """All that a panel's labels say, with wrapped lines joined again."""
    return " ".join(item.text for item in drawn(name) if item.kind == "label" and item.text)


def listed(name="CAMERAI_UL_shots", panel="camera"):
    """The words in each row of a list."""
    return next(item.settings for item in drawn(panel) if item.name == name)
