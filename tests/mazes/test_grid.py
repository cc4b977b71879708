import numpy as np

from leveleditor.mazes.grid import EdgeWalls, blocks_of, floor_rectangles, wall_rectangles


def test_edge_walls_become_merged_rectangles():
    walls = EdgeWalls.everywhere(3, 2)
    walls.open_between((1, 1), (1, 0))
    walls.open_between((0, 0), (1, 0))
    found = [(item.position, item.rotation[1], item.size) for item in wall_rectangles(walls, 2, 3, 10, "#fff")]
    assert found == [
        ((3, 11.5, 0), 0, (6, 3)),
        ((1, 11.5, 2), 0, (2, 3)),
        ((5, 11.5, 2), 0, (2, 3)),
        ((3, 11.5, 4), 0, (6, 3)),
        ((0, 11.5, 2), 90, (4, 3)),
        ((2, 11.5, 3), 90, (2, 3)),
        ((4, 11.5, 2), 90, (4, 3)),
        ((6, 11.5, 2), 90, (4, 3)),
    ]


def test_floors_cover_each_flagged_cell_once():
    covered = np.random.default_rng(3).random((9, 12)) < 0.8
    layers = np.zeros(covered.shape, int)
    for floor in floor_rectangles(covered, 2, 0, "#fff"):
        (x, _, z), (width, depth) = floor.position, floor.size
        layers[
            int(z - depth / 2) // 2 : int(z + depth / 2) // 2, int(x - width / 2) // 2 : int(x + width / 2) // 2
        ] += 1
    assert (layers == covered).all()


def test_a_whole_floor_is_one_rectangle():
    assert [floor.size for floor in floor_rectangles(np.ones((3, 5), bool), 2, 0, "#fff")] == [(10, 6)]


def test_blocks_cover_each_solid_cell_once():
    solid = np.random.default_rng(5).random((30, 40)) < 0.55
    layers = np.zeros(solid.shape, int)
    for left, top, right, bottom in blocks_of(solid):
        layers[top:bottom, left:right] += 1
    assert (layers == solid).all()


def test_the_longer_wall_runs_through_a_junction_whichever_way_it_lies():
    comb = np.zeros((9, 13), bool)
    comb[:, 0] = comb[1::2, :3] = comb[0, 5:] = comb[:3, 6::2] = True
    assert len(blocks_of(comb)) == 2 * (1 + 4)
