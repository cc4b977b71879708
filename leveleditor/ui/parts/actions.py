"""The commands for groups and parts."""

from collections.abc import Callable

from leveleditor.editing.operations import grouping
from leveleditor.editing.workspace import Workspace
from leveleditor.model.groups import Group
from leveleditor.model.words import counted
from leveleditor.ui.commands import Action, MenuEntries, section


def part_actions(workspace: Workspace, save_part: Callable[[Group], None]) -> MenuEntries:
    document, say = workspace.document, workspace.said.emit

    def copies() -> list[Group]:
        return grouping.copies_among(document, workspace.units) if document.groups.copies else []

    def has_selection() -> bool:
        return bool(document.selection)

    def has_groups() -> bool:
        return not document.selection <= document.by_group.get("", set())

    def is_one_group() -> bool:
        return has_groups() and len(workspace.units.groups) == 1 and not workspace.units.objects

    def make_part() -> None:
        document.apply(grouping.made_part(document, document.selected), "Make part")
        say("Copies of a part are linked: change a member in one, and all follow. Double-click reaches a member.")

    def link() -> None:
        edit, count = grouping.linked_to_look_alikes(document, workspace.units.groups[0])
        if count:
            document.apply(edit, "Link look-alikes")
        say(
            f"Linked {counted(count, 'other group')} to this one."
            if count
            else "No other group looks just like this one."
        )

    def select_copies() -> None:
        parts = {copy.part for copy in copies()}
        document.select(key for part in parts for copy in document.groups.copies[part] for key in document.ids_in(copy))

    # fmt: off
    return [
        *section("Edit",
            Action("group", "Group", "Make the selection one thing to click; groups may hold groups",
                lambda: document.apply(grouping.grouped(document, document.selected), "Group"),
                "Ctrl+G", "group", has_selection, context=True),
            Action("ungroup", "Ungroup", "Break up the selected groups, or take the selection out of its group",
                lambda: document.apply(grouping.ungrouped(document, document.selected), "Ungroup"),
                "Ctrl+Shift+G", "ungroup", has_groups, context=True),
            Action("add_to_group", "Add to Group", "Put the other selected things into the selected group or part",
                lambda: document.apply(grouping.added_to_group(document, document.selected), "Add to group"),
                "Shift+G", "plus-box-multiple-outline",
                lambda: has_groups() and bool(workspace.units.groups) and len(workspace.units.holders) > 1,
                context=True, aliases="part member insert"),
        ),
        *section("Edit/Parts",
            Action("make_part", "Make Part", "Make the selection a group whose copies stay linked", make_part,
                "Ctrl+L", "puzzle-plus-outline", has_selection, context=True,
                aliases="prefab instance component linked group"),
            Action("link_alike", "Link Look-alikes", "Make all groups that look just like this one copies of a part",
                link, "Ctrl+Shift+L", "link-variant-plus", is_one_group, context=True, aliases="instance similar"),
            Action("unlink", "Unlink", "Make the selected copies plain groups, which change on their own",
                lambda: document.apply(grouping.unlinked(document, copies()), "Unlink"), icon="link-variant-off",
                enabled=lambda: bool(copies()), context=True, aliases="make unique separate detach"),
            Action("own_keys", "Own Keys and Signals", "Give each selected copy names that nothing else has",
                lambda: document.apply(grouping.with_own_names(document, copies()), "Change names"),
                enabled=lambda: bool(copies()), checked=lambda: any(copy.own_names for copy in copies())),
            Action("select_copies", "Select All Copies", "Select every copy of the selected part", select_copies,
                enabled=lambda: bool(copies()), aliases="siblings instances"),
            Action("save_part", "Save to My Parts", "Keep the selected part in your own folder, for any level",
                lambda: save_part(copies()[0]), icon="content-save-outline", enabled=lambda: len(copies()) == 1,
                aliases="library prefab"),
        ),
    ]
    # fmt: on
