"""The page, played with real keys and touches."""

import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image

from leveleditor import Level, LevelError, Rectangle, Sphere, load, save, simulate
from leveleditor.formats.pack import Pack
from leveleditor.formats.runs.bundles import open_runs
from leveleditor.model import presets
from leveleditor.model.settings import ENVIRONMENT_PRESETS
from leveleditor.model.shapes import Glow
from leveleditor.play.runs.replay import fingerprint, replay
from leveleditor.web import page as page_writer
from leveleditor.web.sharing import Sharing, encoded
from tests.analysis.halls import box, door, hall, item, lava
from tests.analysis.test_mechanisms import gate, switch
from tests.levels import count_near

ROOT = Path(__file__).parents[2]
HOSTILE = "</script><script>window.harmed=1</script><img src=x onerror=alert(1)> \"'&amp; $title <!-- \u2028"


def short(*objects, name="Short", **more):
    return hall(*objects, finish=(0, 0, -3), name=name, **more)


def title_of(page):
    return page.locator(".card h1").text_content()


def press(page, title):
    page.get_by_role("button", name=title, exact=True).click()


def walk_until(page, selector, key="w"):
    page.keyboard.down(key)
    page.wait_for_selector(selector)
    page.keyboard.up(key)


def saved_runs(page, folder, name=""):
    press(page, "Save My Tries")
    page.keyboard.insert_text(name)
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    download.value.save_as(path := folder / download.value.suggested_filename)
    assert path.name.endswith(".runs.json")
    press(page, "Done")
    return [opened.run for opened in open_runs(path)]


def picture(page, reduction=1):
    """The view alone, once its light is baked and no more frames are asked for."""
    page.evaluate("""async () => {
        const ask = window.requestAnimationFrame;
        let asked = true;
        window.requestAnimationFrame = (work) => ((asked = true), ask(work));
        while (asked) {
            asked = false;
            await new Promise((done) => ask(() => setTimeout(done)));
        }
        window.requestAnimationFrame = ask;
    }""")
    page.evaluate("for (const each of document.querySelectorAll('.shade, .hud')) each.style.visibility = 'hidden'")
    pixels = np.array(Image.open(io.BytesIO(page.screenshot())).convert("RGB").reduce(reduction))
    page.evaluate("for (const each of document.querySelectorAll('.shade, .hud')) each.style.visibility = ''")
    return pixels


@pytest.mark.parametrize("name", ["sample_levels/foundry", "resources/templates/6_lifts_and_leaps"])
def test_random_inputs_end_on_the_same_bits_as_in_python(open_page, name):
    level, rng = load(ROOT / f"{name}.json"), np.random.default_rng(1)
    page = open_page(level, size=(64, 64))
    for _ in range(6):
        inputs = [
            {"ticks": int(rng.integers(0, 1200) ** rng.choice([0.5, 1])), "move": rng.uniform(-1.5, 1.5, 2).tolist()}
            | {"jump": bool(rng.integers(2)), "run": bool(rng.integers(2))}
            | ({"yaw": rng.uniform(-400, 400)} if rng.integers(3) else {})
            for _ in range(40)
        ]
        there, here = page.evaluate("inputs => ({...leveleditor.simulate(inputs)})", inputs), simulate(level, inputs)
        wanted = {"outcome": here.outcome, "lives": here.lives, "coins": here.coins, "ticks": len(here.positions) - 1}
        assert there == {**wanted, "position": here.positions[-1].tolist()}


@pytest.mark.parametrize("name", ["gallery", "sky_isles"])
def test_it_looks_as_the_editor_draws_it(open_page, tmp_path, name):
    path = ROOT / f"sample_levels/{name}.json"
    # The editor's picture has nothing in motion.
    level = load(path)
    save(level := replace(level, objects=[replace(each, motion=None) for each in level.objects]), tmp_path / "a.json")
    command = ["render", tmp_path / "a.json", "--view", "start", "--size", "480x360", "-o", tmp_path / "a.png"]
    subprocess.run([sys.executable, "-m", "leveleditor", *command], check=True)
    errors = np.abs(picture(open_page(level, device_scale_factor=2), 2) - np.array(Image.open(tmp_path / "a.png"), int))
    assert errors.mean() < 1.5 and (errors.max(axis=2) > 40).mean() < 0.005


def test_a_try_by_keys_with_a_death_and_a_note_survives_a_reload_and_replays_along_its_trail(open_page, tmp_path):
    level = hall(item("coin", 0, 0, -1), replace(lava(1), position=(0, 0.05, 1.4)), finish=(0, 0, -3), name="Hall")
    page = open_page(level)
    assert (title_of(page), page.locator(".goal").text_content()) == ("Game", "Reach the finish.")
    page.keyboard.press("Enter")
    page.wait_for_function("() => document.pointerLockElement")
    walk_until(page, ".score span:text-is('2')", "s")
    page.keyboard.press("t")
    page.keyboard.insert_text(HOSTILE)
    page.keyboard.press("Enter")
    page.keyboard.press("Space")
    walk_until(page, ".card")
    assert (title_of(page), page.locator(".figures b").nth(1).text_content()) == ("Finished!", "1 / 1")
    page.reload()
    (run,) = saved_runs(page, tmp_path, "Zoë <b>")
    again = replay(level, run)
    assert (again.parting, again.run.result, again.run.deaths) == (None, run.result, run.deaths)
    assert np.array_equal(again.run.trail.ticks, run.trail.ticks) and run.inputs["jump"].any()
    assert (run.origin.tester, run.origin.aids, run.origin.fingerprint) == ("Zoë <b>", ("minimap",), fingerprint(level))
    assert [note.text for note in run.notes] == [HOSTILE.strip()]


def test_levels_are_played_in_order_and_progress_is_remembered(open_page):
    page = open_page(short(name="One"), short(name="Two"), has_minimap=False)
    page.keyboard.press("Enter")
    page.keyboard.press("n")
    assert not page.locator(".minimap").is_visible()
    walk_until(page, ".card")
    page.keyboard.press("Enter")
    page.wait_for_selector("h1:text-is('Two')")
    page.reload()
    assert title_of(page) == "Two"
    assert page.evaluate("leveleditor.simulate([{ticks: 500, move: [0, 1]}]).outcome") == "finished"
    press(page, "Levels")
    first, second = page.locator(".levels button").all_text_contents()
    assert (first[:10], second) == ("1. One✓ 0:", "2. Two")


def test_the_last_card_offers_to_save_first_and_only_once(open_page):
    page = open_page(short())
    page.keyboard.press("Enter")
    walk_until(page, "h1:text-is('Finished!')")
    titles = page.locator(".card button").all_text_contents()
    assert (titles[:2], titles.count("Save My Tries")) == (["Save My Tries", "Play Again"], 1)


def test_a_reload_returns_to_the_level_that_was_played_last_and_p_resumes(open_page):
    levels = short(name="One"), hall(name="Two", properties={"description": "Go on."})
    page = open_page(*levels, size=(740, 340), device_scale_factor=0.25)
    press(page, "Levels")
    press(page, "2. Two")
    press(page, "Play")
    page.wait_for_function("() => document.querySelector('.score span').textContent > '0:00.0'")
    page.wait_for_function("() => document.pointerLockElement")
    # The browser does this for Esc.
    page.evaluate("requestAnimationFrame(() => document.exitPointerLock())")
    assert page.locator(".description").text_content() == "Go on."
    assert page.locator(".shade").evaluate("shade => shade.scrollHeight") == 340
    page.keyboard.press("p")
    assert not page.locator(".card").count()
    page.reload()
    assert title_of(page) == "Two"


def test_a_jump_just_after_the_finish_does_not_dismiss_its_card(open_page):
    page = open_page(short(), size=(64, 64))
    page.clock.install(time=0)
    page.clock.pause_at(60)
    page.keyboard.press("Enter")
    page.keyboard.down("w")
    seen = []
    while len(seen) < 2 or seen[-1] != seen[-2]:
        page.clock.run_for(150)
        seen.append(page.locator(".score span").first.text_content())
    page.keyboard.press("Space")
    page.clock.run_for(700)
    assert (title_of(page), page.locator(".figures b").first.text_content()) == ("Finished!", seen[-1])


def test_names_and_messages_stay_text(open_page):
    things = item("decor", 0, 0, 0, message=HOSTILE), door(-1, HOSTILE)
    page = open_page(hall(*things, name=HOSTILE, properties={"description": HOSTILE}), title=HOSTILE)
    assert title_of(page) == page.locator(".description").text_content() == HOSTILE
    assert page.title() == " ".join(HOSTILE.split(" "))
    page.keyboard.press("Enter")
    walk_until(page, ".hint:has-text('This door needs')")
    assert page.locator(".hint").text_content() == f"{HOSTILE}\nThis door needs the {HOSTILE} key"
    assert page.evaluate("[window.harmed ?? 0, document.images.length, document.scripts.length]") == [0, 0, 2]
    assert "default-src 'none'" in page.locator("meta[http-equiv]").get_attribute("content")


def test_a_key_that_is_taken_is_named(open_page):
    page = open_page(hall(item("key", 0, 0, -1, key="red"), door(-12, "red")))
    page.keyboard.press("Enter")
    walk_until(page, ".hint:has-text('You have the red key')")
    assert page.locator(".score svg").count() == 2


def test_a_switch_opens_a_gate_and_brings_decor_while_its_timer_shows(open_page):
    lamp = Sphere(role="decor", position=(2, 1.6, -8), radius=1, color="#00ff00", when=["a"])
    page = open_page(hall(switch(0, -1, seconds=60), gate(-12, "!a", color="#ff0000"), lamp))
    before = picture(page)
    page.locator(".goal").click()
    page.keyboard.press("Enter")
    walk_until(page, ".hint:has-text('A gate opens')")
    assert page.locator(".score span").last.text_content().endswith(" s")
    page.keyboard.press("p")
    red, green = (
        [((each[..., band] > 140) & (each[..., 2] < 30)).sum() for each in (before, picture(page))] for band in (0, 1)
    )
    assert red[0] > 20 * red[1] and green[0] < green[1] / 20


def test_a_lamp_and_a_sign_show_and_a_coin_sounds_on_its_side(open_page):
    sign = Rectangle(role="decor", position=(0, 2, -5), size=(4, 2), color="#000000", text="</script> <b>")
    lamp = Sphere(role="decor", position=(0, 3, -3), radius=0.1, glow=Glow(color="#ff0000", range=8))
    level = hall(sign, lamp, item("coin", 0.55, 0, -1), environment=ENVIRONMENT_PRESETS["cellar"])
    # It keeps the greatest sample that each of the speakers is sent.
    tap = """window.peaks = [0, 0]; const connect = AudioNode.prototype.connect;
    AudioNode.prototype.connect = function (to, ...more) {
        if (to instanceof AudioDestinationNode) {
            const meter = connect.call(this, this.context.createScriptProcessor(1024, 2, 2));
            meter.onaudioprocess = ({inputBuffer}) =>
                (peaks = peaks.map((peak, side) => Math.max(peak, ...inputBuffer.getChannelData(side))));
            connect.call(meter, to);
        }
        return connect.call(this, to, ...more);
    }"""
    page = open_page(level, before=tap, size=(240, 180))
    seen = picture(page).astype(int)
    assert seen[-15, 120, 0] > 1.5 * seen[-15, 120, 1] and (seen[60:105, 70:170, 0] > 120).mean() > 0.03
    page.keyboard.press("Enter")
    page.wait_for_function("() => document.querySelector('.score span').textContent > '0:00.5'")
    walk_until(page, ".score span:text-is('1 / 1')")
    page.wait_for_function("() => peaks[1] > 0.13 && peaks[1] > 1.2 * peaks[0]")


def test_the_ghost_is_raced_only_by_choice(open_page, tmp_path):
    level = hall(environment={"sky": "#000000", "horizon": "#000000"})
    assert not open_page(level).get_by_label("Race the ghost").count()
    page = open_page(level, has_ghost=True)
    page.keyboard.press("Enter")
    page.wait_for_function("() => document.querySelector('.score span').textContent > '0:00.3'")
    page.keyboard.press("Escape")
    without = picture(page).astype(int)
    page.get_by_label("Race the ghost").check()
    assert (np.abs(picture(page) - without).sum(axis=2) > 20).sum() > 50
    press(page, "Resume")
    walk_until(page, ".score span:text-matches('0:0[2-9]')")
    page.keyboard.press("Escape")
    assert saved_runs(page, tmp_path)[0].origin.aids == ("minimap", "ghost")


def test_a_key_is_rebound_and_remembered(open_page):
    page = open_page(short(), size=(640, 600))
    press(page, "Settings")
    page.get_by_label("Quality").press("ArrowDown")
    assert page.get_by_label("Quality").input_value() == "automatic"
    page.get_by_role("button", name="Jump").click()
    page.get_by_role("button", name="Forward").click()
    assert page.get_by_text("Press a key…").count() == 1
    page.keyboard.press("i")
    page.reload()
    assert page.locator("kbd").first.text_content() == "I A S D"
    page.keyboard.press("Enter")
    walk_until(page, "h1:text-is('Finished!')", "i")


def test_two_thumbs_walk_look_and_jump_on_a_phone(open_page, tmp_path):
    page = open_page(hall(), size=(390, 700), has_touch=True, is_mobile=True)
    page.get_by_role("button", name="Play").tap()
    devtools = page.context.new_cdp_session(page)

    def touch(kind, *points):
        fingers = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(points)]
        devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    touch("touchStart", (100, 500), (300, 300))
    touch("touchMove", (100, 400), (350, 300))
    page.wait_for_function("() => document.querySelector('.score span').textContent > '0:00.6'")
    touch("touchEnd")
    page.get_by_role("button", name="Jump").tap()
    page.wait_for_timeout(100)
    # The other thumb is still on the stick.
    button = page.get_by_role("button", name="Pause").bounding_box()
    touch("touchStart", (100, 500))
    touch("touchStart", (100, 500), (button["x"] + 20, button["y"] + 20))
    touch("touchEnd")
    (run,) = saved_runs(page, tmp_path)
    assert (run.inputs["yaw"][-1], run.inputs["run"].any(), run.inputs["jump"].any()) == (-15, True, True)
    assert run.trail.feet[-1, 2] < -0.5


def test_a_gamepad_starts_the_game_and_plays_it(open_page):
    # No browser can be given a real gamepad here, so this stands in for the system's.
    pad = "window.pad = {connected: true, axes: [0, 0, 0, 0], buttons: []}; navigator.getGamepads = () => [null, pad]"
    page = open_page(short(), before=pad)
    assert page.locator("kbd").first.text_content() == "Left stick"
    press(page, "Settings")
    page.get_by_label("Field of view").focus()
    page.evaluate("dispatchEvent(new Event('gamepadconnected')); pad.buttons[15] = {pressed: true}")
    page.wait_for_function("() => localStorage['leveleditor:settings']?.includes('\"fieldOfView\":65')")
    press(page, "Done")
    page.evaluate("pad.buttons[0] = {pressed: true}; pad.axes[1] = -1")
    page.wait_for_selector("h1:text-is('Finished!')")


@pytest.mark.parametrize(
    ("removal", "feature"),
    [("delete window.WebAssembly", "WebAssembly"), ("HTMLCanvasElement.prototype.getContext = () => null", "WebGL 2")],
)
def test_it_says_what_the_browser_lacks(open_page, removal, feature):
    assert f"needs {feature}" in open_page(short(), before=removal).locator(".card").text_content()


def test_it_survives_a_hidden_tab_a_lost_context_and_full_storage(open_page, tmp_path):
    page = open_page(short(box((2, 1, -6), (2, 2, 2), texture="builtin:brick")))
    page.evaluate("""for (let size = 1 << 22; size; size >>= 1) {
        try { localStorage.setItem(size, 'x'.repeat(size)) } catch {}
    }""")
    page.keyboard.press("Enter")
    page.wait_for_function("() => document.querySelector('.score span').textContent > '0:00.0'")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    assert (title_of(page), page.locator(".warning").count()) == ("Paused", 1)
    first = picture(page)
    page.evaluate("window.loser = view.getContext('webgl2').getExtension('WEBGL_lose_context'); loser.loseContext()")
    page.wait_for_selector("h1:text-is('One moment')")
    page.evaluate("loser.restoreContext()")
    page.wait_for_selector("h1:text-is('Paused')")
    page.evaluate("new Promise(requestAnimationFrame)")
    assert np.abs(picture(page).astype(int) - first).mean() < 0.1
    page.keyboard.press("Enter")
    walk_until(page, ".card")
    assert [run.result.outcome for run in saved_runs(page, tmp_path)] == ["finished"]


def test_the_same_levels_give_the_same_bytes_and_too_many_are_refused(tmp_path, monkeypatch):
    def page(level):
        return encoded(Pack.of(level, Path("a.json")), Path("a.html"), Sharing(has_ghost=True))

    path = ROOT / "resources/templates/5_switches_and_gates.json"
    assert page(load(path)) == page(load(path))
    assert page(Level())[1] == ['a.html: "a" has no route. The level has no finish.']
    monkeypatch.setattr(page_writer, "MAX_PAGE_BYTES", 1000)
    with pytest.raises(LevelError, match="use fewer levels or smaller images"):
        page(short())


def test_a_hazard_in_a_pit_is_on_the_minimap_and_a_lost_life_and_a_lapse_are_announced(open_page):
    pool = box((0, -1.5, -10.5), (8, 0.2, 9), role="hazard", color="#ff0000")
    page = open_page(hall(pool, switch(0, -1, seconds=0.2), gate(-16, "!a"), gap=9))
    page.keyboard.press("Enter")
    walk_until(page, ".hint:has-text('Time is up: a gate shuts')")
    walk_until(page, ".hint:has-text('Life lost: 2 left')")
    page.wait_for_function("""() => {
        const { data } = document.querySelector('.minimap').getContext('2d').getImageData(150, 40, 1, 1);
        return data[0] > 200 && data[1] < 50;
    }""")


def test_left_and_right_move_along_a_cards_buttons(open_page):
    page, titles = open_page(short()), []
    for key in ("ArrowRight", "ArrowLeft", "ArrowDown"):
        page.keyboard.press(key)
        titles.append(page.locator(":focus").text_content())
    assert titles[0] == titles[2] != titles[1]


def test_a_finish_is_behind_bars_until_its_key_is_taken(open_page):
    page = open_page(hall(item("key", 0, 0, 1.3, key="blue"), presets.finish((0, 0, -3), key="blue"), finish=None))
    assert count_near(picture(page), presets.KEY_COLORS["blue"], 10) > 300
    page.locator(".goal").click()
    page.keyboard.press("Enter")
    walk_until(page, ".score span:nth-child(3)", "s")
    page.keyboard.press("p")
    assert count_near(picture(page), presets.KEY_COLORS["blue"], 10) < 20


def test_a_late_jump_leaves_the_last_card_up_and_a_note_there_is_confirmed(open_page):
    page = open_page(short(), title="My game")
    assert title_of(page) == "My game"
    page.evaluate("""() => {
        // The clock stands still from the finish on, however slow this machine is.
        const [now, watcher] = [performance.now, new MutationObserver(() => {
            if (!document.querySelector('h1.good')) return;
            const stopped = performance.now();
            performance.now = () => stopped;
            window.goOn = () => (performance.now = () => now.call(performance) + 1000);
            watcher.disconnect();
        })];
        watcher.observe(document.body, { childList: true, subtree: true });
    }""")
    page.keyboard.press("Enter")
    walk_until(page, "h1.good")
    page.keyboard.press("Space")
    assert title_of(page) == "Finished!"
    press(page, "Pin a Note")
    page.keyboard.insert_text("Easy")
    page.keyboard.press("Enter")
    assert "1 note pinned" in page.locator(".card").text_content()
    page.evaluate("() => void goOn()")
    page.keyboard.press("Space")
    assert title_of(page) == "Save My Tries"


def test_a_shut_gate_says_what_opens_it(open_page):
    page = open_page(hall(gate(-1.5, "!a"), switch(3, 1)))
    page.keyboard.press("Enter")
    walk_until(page, ".hint:has-text('worked by a switch')")
    page.keyboard.press("m")
    assert page.wait_for_selector(".hint:has-text('Sound off')")


def test_the_card_lists_no_key_that_was_bound_to_something_else_and_arrows_tick_a_box(open_page):
    page = open_page(short())
    assert "MMute" in page.locator(".controls").text_content()
    press(page, "Settings")
    page.get_by_label("Mute").focus()
    page.keyboard.press("ArrowRight")
    assert page.get_by_label("Mute").is_checked()
    page.get_by_label("Jump").click()
    page.keyboard.press("m")
    assert page.locator(":focus").text_content() == "M"
    press(page, "Done")
    assert "MJump" in (listed := page.locator(".controls").text_content()) and "ute" not in listed


def test_a_lock_stops_asking_for_a_key_once_that_is_taken(open_page):
    page = open_page(hall(door(-0.8, "k"), item("key", 0, 0, 0.9, key="k")))
    page.keyboard.press("Enter")
    walk_until(page, ".hint:has-text('needs')")
    walk_until(page, ".score span:nth-child(3)", "s")
    assert "needs" not in page.locator(".hint").text_content()


def test_the_keys_that_the_pause_card_lists_work_on_it(open_page):
    page = open_page(hall(item("coin", 0, 0, -1)))
    page.keyboard.press("Enter")
    walk_until(page, ".score:has-text('1 / 1')")
    for key in "pmn":
        page.keyboard.press(key)
    assert "Unmute" in page.locator(".controls").text_content()
    page.keyboard.press("F6")
    page.wait_for_selector(".score:has-text('0 / 1')")
    assert not page.locator(".minimap").is_visible()
