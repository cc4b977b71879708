import io

import numpy as np
import pytest
from PIL import Image

from leveleditor import Level, LevelWarning, Rectangle, export, load
from tests.formats.exports.reading import LEVEL_FILES, Glb, every_field, with_image
from tests.levels import wall


@pytest.fixture
def glb_of(tmp_path):
    def glb_of(*objects, level=None):
        export(level or Level(objects=objects, folder=tmp_path), tmp_path / "out.glb")
        return Glb(tmp_path / "out.glb")

    return glb_of


@pytest.mark.filterwarnings("ignore::leveleditor.LevelWarning")
@pytest.mark.parametrize("file", LEVEL_FILES, ids=lambda file: file.stem)
def test_every_mesh_is_sound_and_faces_outward(file, glb_of):
    glb = glb_of(level=load(file))
    for mesh in glb["meshes"]:
        attributes, indices = mesh["primitives"][0]["attributes"], mesh["primitives"][0]["indices"]
        points, normals = glb.array(attributes["POSITION"]), glb.array(attributes["NORMAL"])
        assert {len(glb.array(index)) for index in attributes.values()} == {len(points)}
        assert glb["accessors"][attributes["POSITION"]]["max"] == points.max(axis=0).tolist()
        assert np.linalg.norm(normals, axis=1) == pytest.approx(1, abs=1e-5)
        triangles = glb.array(indices).reshape(-1, 3)
        first, second, third = points[triangles.T]
        assert ((np.cross(second - first, third - first) * normals[triangles].sum(axis=1)).sum(axis=1) > 0).all()


def test_an_empty_level_has_no_empty_lists(glb_of):
    glb = glb_of()
    assert (set(glb), set(glb["scenes"][0])) == ({"asset", "scene", "scenes"}, {"name", "extras"})


def test_an_image_is_upright_and_reads_from_the_front(glb_of, tmp_path):
    glb = glb_of(with_image(wall(x=1, yaw=90), tmp_path))
    top_left = np.flatnonzero((glb.attribute("wall", "TEXCOORD_0") == 0).all(axis=1))
    assert glb.world_points("wall")[top_left] == pytest.approx(np.array([[1, 2.5, 2]]), abs=1e-6)
    assert glb.image("wall") == (tmp_path / "img" / "sand.png").read_bytes()
    assert glb.material("wall")["pbrMetallicRoughness"]["baseColorFactor"] == [1, 1, 1, 1]


def test_colours_are_linear_and_a_gradient_lies_in_the_vertices(glb_of):
    glb = glb_of(wall(color="#ff8000", opacity=0.5), wall("fading", color="#ff0000", gradient="#0000ff"))
    material = glb.material("wall")
    assert material["pbrMetallicRoughness"]["baseColorFactor"] == pytest.approx([1, 0.21586, 0, 0.5], abs=1e-5)
    assert (material["alphaMode"], material["doubleSided"]) == ("BLEND", True)
    is_high = glb.world_points("fading")[:, 1] > 1
    assert glb.attribute("fading", "COLOR_0").tolist() == [[1, 0, 0, 1] if high else [0, 0, 1, 1] for high in is_high]


def test_names_roles_and_groups_reach_the_nodes(glb_of):
    with pytest.warns(LevelWarning, match="img/sand.png.* cannot be read"):
        glb = glb_of(level=every_field())
    assert (glb.node("a")["name"], glb.node("a")["extras"]["properties"]) == ("Floor", {"sound": "sand"})
    assert (glb.node("b")["extras"]["role"], glb.node("b")["extras"]["keys"]) == ("door", ["red", "blue"])
    assert ("mesh" in glb.node("i"), glb.material("g")["alphaMode"]) == (False, "MASK")
    gate = next(node for node in glb["nodes"] if node["name"] == "Gate")
    assert [glb["nodes"][child] for child in gate["children"]] == [glb.node("b")]
    assert sorted(glb["scenes"][0]["nodes"] + gate["children"]) == list(range(len(glb["nodes"])))


@pytest.mark.parametrize(("name", "orientation", "size"), [("a.webp", 1, (4, 2)), ("a.jpg", 6, (2, 4))])
def test_what_engines_would_not_show_alike_becomes_a_png(glb_of, tmp_path, name, orientation, size):
    exif = Image.Exif()
    exif[0x112] = orientation
    image = Image.open(io.BytesIO(glb_of(with_image(wall(), tmp_path, name, exif=exif)).image("wall")))
    assert (image.format, image.size) == ("PNG", size)


def test_twins_share_a_mesh(glb_of):
    assert len(glb_of(*(Rectangle(position=(x, 0, 0), size=(1, 1)) for x in range(9)))["meshes"]) == 1
