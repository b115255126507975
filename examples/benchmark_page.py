"""Time the atlas of all the nouns in a browser. Run it on an idle machine.

It needs Chromium on the PATH, and pip install '.[browser]'. A frame's time runs until its pixels
can be read back, and its peer is a frame of the same size that holds one plain ellipse.
"""

import argparse
import shutil
import statistics
import tempfile
from pathlib import Path

import doe_np as doe

FIRST_PICTURE = """() => {
    if (!window.explorer?.atlas.shown.length) return false;
    explorer.atlas.canvas.getContext("2d").getImageData(0, 0, 1, 1);
    return performance.now();
}"""
# From the whole down to one breed of dog, a twentieth closer in each frame.
ZOOM = """async () => {
    const { atlas, model } = explorer;
    const { camera, canvas } = atlas;
    const pen = canvas.getContext("2d");
    const breed = atlas.ellipses[model.facts.names.indexOf("toy_poodle.n.01")];
    const timed = (draw) => new Promise((done) => requestAnimationFrame(() => {
        const start = performance.now();
        draw();
        pen.getImageData(0, 0, 1, 1);
        done(performance.now() - start);
    }));
    const times = { moving: [], resting: [], plain: [] };
    camera.onMove = () => {};
    for (let span = camera.view.span; span > 4 * breed.long; span /= 1.05) {
        camera.moveTo({ x: breed.x, y: breed.y, span });
        times.moving.push(await timed(() => atlas.draw(false)));
        if (times.moving.length % 10 === 1) times.resting.push(await timed(() => atlas.draw(true)));
        times.plain.push(await timed(() => {
            pen.fillRect(0, 0, camera.width, camera.height);
            pen.beginPath();
            pen.ellipse(400, 400, 400, 300, 0, 0, 7);
            pen.fill();
        }));
    }
    return times;
}"""


def main(repeats: int, program: str) -> None:
    from playwright.sync_api import sync_playwright

    firsts, frames = [], {"moving": [], "resting": [], "plain": []}
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        path = Path(folder) / "atlas.html"
        doe.train(doe.load_wordnet(), preset="nested", report=False).export(path)
        print(f"The page is {path.stat().st_size / 1e6:.1f} MB.")
        browser = driver.chromium.launch(executable_path=program)
        for _ in range(repeats):
            tab = browser.new_page(viewport={"width": 1280, "height": 800})
            tab.goto(path.as_uri())
            firsts.append(tab.wait_for_function(FIRST_PICTURE).json_value() / 1000)
            tab.wait_for_url("**/*span=*")  # it has come to rest
            for kind, times in tab.evaluate(ZOOM).items():
                frames[kind] += times
            tab.close()
    mean = statistics.fmean(firsts)
    print(f"First picture: {mean:.2f} s ({min(firsts):.2f} to {max(firsts):.2f})")
    print(f"{'ms for a frame':16}{'mean':>8}{'95% under':>11}{'slowest':>9}{'ratio':>8}")
    for kind, times in frames.items():
        mean, most = (
            statistics.fmean(times),
            statistics.quantiles(times, n=20, method="inclusive")[-1],
        )
        ratio = mean / statistics.fmean(frames["plain"])
        print(f"{kind:16}{mean:8.1f}{most:11.1f}{max(times):9.1f}{ratio:8.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--repeats", type=int, default=5)
    repeats = max(parser.parse_args().repeats, 1)
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        parser.error("there is no chromium on the PATH")
    try:
        main(repeats, program)
    except ImportError as error:
        parser.error(f"{error}. Run: pip install '.[browser]'")
