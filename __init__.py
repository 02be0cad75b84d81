"""CamerAI: automated cinematography for Blender.

This folder is both the Blender extension and the Python package. Scripts use `camerai.api`.
"""


def register() -> None:
    # Imported here, so that the package also loads where there is no Blender.
    from . import registration

    registration.register()


def unregister() -> None:
    from . import registration

    registration.unregister()
