"""A binary heap of `QUEUED` records, whose length its user keeps."""

from leveleditor.core.records import Records


def push(heap: Records, count: int, priority: float, place: int) -> None:
    row = count
    while row and heap[(row - 1) >> 1].priority > priority:
        heap[row] = heap[(row - 1) >> 1]
        row = (row - 1) >> 1
    heap[row].priority, heap[row].place = priority, place


def pop(heap: Records, count: int) -> int:
    least, last, row = heap[0].place, count - 1, 0
    while 2 * row + 1 < last:
        child = 2 * row + 1
        if child + 1 < last and heap[child + 1].priority < heap[child].priority:
            child += 1
        if heap[child].priority >= heap[last].priority:
            break
        heap[row] = heap[child]
        row = child
    heap[row] = heap[last]
    return least
