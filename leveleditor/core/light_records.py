"""The records of the light baker, which fills two textures tile by tile: a shadow map and a light volume.

Each is a window on the world that follows the eye. It wraps round, so a step renews only one row of tiles.
"""

from typing import Annotated, NamedTuple

import numpy as np

from leveleditor.core.records import VECTOR, Record, Records, record

# The light volume. A voxel has the light of lamps and of the sky, and the distance to the nearest surface.
VOXEL = 0.25  # in metres
TILE_VOXELS = 32
VOLUME_ACROSS, VOLUME_UP = 8, 4  # in tiles
VOLUME_TILES = VOLUME_ACROSS * VOLUME_UP * VOLUME_ACROSS
# In metres. Tiles begin this far under a height of 0, so that a level of one storey needs only one layer of them.
VOLUME_DROP = 2.0
# In metres. Greater distances are stored as this.
MAX_DISTANCE = 0.75
# In voxels: how far the sky's light spreads sideways under a roof.
SKY_SPREAD = 12
PADDED_VOXELS = TILE_VOXELS + 2 * SKY_SPREAD

# The shadow map, as seen from the sun.
TEXEL = 3 / 64  # in metres
TILE_TEXELS = 64
SHADOW_ACROSS = 32  # in tiles
# In metres along the sun's rays: the depths from 0 to 1.
SHADOW_DEPTH = 2048.0

# In metres. Casters further than this from the focus, along X or Z, are left out.
CASTER_REACH = 64.0
# Until the light round the focus is there, a frame spends this many times its usual time on baking.
HURRY = 6

# These are the kinds of row in `Light.casters`. What moves is kept out of the volume, which would never be up to date.
SHADOW_ONLY, OCCLUDER, LAMP = range(3)
# These are what a call has baked.
NO_TILE, VOLUME_TILE, SHADOW_TILE = range(3)
# As common.glsl numbers them: an object that is hidden, or is being dragged.
UNLIT_FLAGS = 1 | 16
UNIFORM_ROWS = 5

# A rounded box. `slot` is its object's row in `Light.states`. Only a lamp has a colour and a reach.
CASTER = record(
    centre=VECTOR, x=VECTOR, y=VECTOR, z=VECTOR, half=VECTOR, radius=float, color=VECTOR, reach=float,
    slot=np.int32, kind=np.int32,
)  # fmt: skip
# A row of the renderer's table of states.
OBJECT_STATE = record(offset=(np.float32, 3), flags=np.uint32)
# A caster that is near enough to matter, where it is now: its bounds in the world, and as seen from the sun.
PLACED = record(centre=VECTOR, low=VECTOR, high=VECTOR, sun_low=VECTOR, sun_high=VECTOR, hash=np.int64, row=np.int64)
# A tile is baked again when the hash of all that bears on it has changed. One that lies elsewhere now is missing.
TILE = record(
    place=(np.int64, 3), wanted=np.int64, baked=np.int64, baked_place=np.int64, occluders=np.int64, distance=float,
    is_missing=bool,
)  # fmt: skip
LIGHT_HEAD = record(
    eye=VECTOR,
    focus=VECTOR,  # the middle of both windows
    cut_height=float,  # what lies wholly above it is left out
    sun=VECTOR,  # towards it
    has_sun=bool,
    ambient=VECTOR,
    indoors=float,
    casters=np.int64,
    # The rest is the kernels' own, or their result.
    sun_right=VECTOR,
    sun_up=VECTOR,
    placed=np.int64,
    bakes=np.int64,  # since the last plan
    result=np.int64,
    texel=VECTOR,  # where the tile goes in its texture
    is_near_ready=bool,  # whether the light round the focus is there
)


class Light(NamedTuple):
    head: Annotated[Record, LIGHT_HEAD]
    casters: Annotated[Records, CASTER]
    states: Annotated[Records, OBJECT_STATE]
    placed: Annotated[Records, PLACED]
    chosen: Annotated[Records, np.int32]  # two lists of rows of `placed`
    tiles: Annotated[Records, TILE]  # those of the volume, and then those of the shadow map
    distances: Annotated[Records, np.float32]
    columns: Annotated[Records, (np.float32, 2)]  # the height of the roof, and the distance from open sky
    sums: Annotated[Records, (np.float32, 3)]
    voxels: Annotated[Records, (np.uint8, 4)]
    depths: Annotated[Records, np.float32]
    uniforms: Annotated[Records, (np.float32, 4)]  # `lighting` in common.glsl


def light_sizes(casters: int, states: int) -> dict[str, int]:
    return {
        "casters": casters,
        "states": states,
        "placed": casters,
        "chosen": 2 * casters,
        "tiles": VOLUME_TILES + SHADOW_ACROSS**2,
        "distances": TILE_VOXELS * PADDED_VOXELS**2,
        "columns": PADDED_VOXELS**2,
        "sums": TILE_VOXELS**3,
        "voxels": TILE_VOXELS**3,
        "depths": TILE_TEXELS**2,
        "uniforms": UNIFORM_ROWS,
    }
