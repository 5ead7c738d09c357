import json

import cv2
import PIL.Image

from service.bench.busy import fine_print
from service.demo.optics import Look
from service.demo.scene import hand, render

THINGS = hand("KH 7S", (130, 230)) + hand("10D back", (400, 200), (1.3, 0))
TABLE = render(THINGS, (680, 400))


def write(path, picture=TABLE):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(cv2.imencode(".png", picture)[1].tobytes())
    return path


def test_files_as_phones_save_them_give_the_same_cards(upcard, tmp_path):
    rgb, sideways = PIL.Image.fromarray(TABLE[..., ::-1]), PIL.Image.Exif()
    sideways[0x0112] = 6
    rgb.rotate(90, expand=True).save(tmp_path / "IMG 1.JPG", exif=sideways.tobytes(), quality=90)
    rgb.resize((4760, 2800), PIL.Image.Resampling.BILINEAR).save(tmp_path / "grande.jpeg")
    rgb.convert("RGBA").save(tmp_path / "mesa de Inés.PNG")
    rgb.convert("L").save(tmp_path / "grey.png")
    rgb.save(tmp_path / "table.webp", quality=90)
    files = sorted(str(path) for path in tmp_path.glob("*.*"))
    result = upcard("read", "--json", *files)
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert (result.returncode, [line["file"] for line in lines]) == (0, files)
    for line in lines:
        assert ([card["rank"] for card in line["cards"]], line["face_down"]) == (["K", "7", "10"], 1), line
    assert "5/5" in result.stderr


def test_one_bad_file_does_not_lose_the_others(upcard, tmp_path):
    good, missing = write(tmp_path / "good.png"), tmp_path / "no\nsuch.jpg"
    result = upcard("read", "--json", good, missing, good)
    first, second, third = map(json.loads, result.stdout.splitlines())
    assert first == third and len(first["cards"]) == 3
    assert second == {"file": str(missing), "error": f"{missing} does not exist"}
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)


def test_plain_output_with_advice_and_annotated_copies(upcard, tmp_path):
    clear = write(tmp_path / "a" / "table.png")
    dark = write(tmp_path / "b" / "table.png", Look(brightness=0.2).photograph(TABLE))
    result = upcard("read", "--annotate", tmp_path / "marked", clear, dark)
    lines = result.stdout.splitlines()
    assert lines[0] == f"{clear}: KH 7S 10D, 1 face down"
    assert lines[2:] == ["  the picture is too dark: add light"]
    assert {path.name for path in (tmp_path / "marked").iterdir()} == {"table-cards.jpg", "table-cards-2.jpg"}
    marked = cv2.imread(str(tmp_path / "marked" / "table-cards.jpg"))
    assert (cv2.absdiff(marked, TABLE).max(axis=2) > 80).sum() > 2000


def test_a_pictures_name_is_refused_as_the_folder_to_annotate_into(upcard, tmp_path):
    result = upcard("read", "--annotate", tmp_path / "out.JPG", write(tmp_path / "table.png"))
    assert result.returncode != 0 and "takes a folder" in result.stderr
    assert len(result.stderr.splitlines()) == 1 and not (tmp_path / "out.JPG").exists()


def test_a_picture_too_busy_to_search_is_unsure_and_gets_advice(upcard, tmp_path):
    page = write(tmp_path / "page.png", fine_print((2304, 1296)))
    line = json.loads(upcard("read", "--json", page).stdout)
    assert (line["cards"], line["incomplete"], line["problems"]) == ([], True, ["cluttered"])


def test_a_mirrored_picture_is_listed_and_annotated_the_right_way_round(upcard, tmp_path):
    picture = write(tmp_path / "selfie.png", cv2.flip(TABLE, 1))
    listed, note = upcard("read", "--annotate", tmp_path, picture).stdout.splitlines()
    assert listed == f"{picture}: KH 7S 10D, 1 face down" and "mirrored" in note
    assert cv2.absdiff(cv2.imread(str(tmp_path / "selfie-cards.jpg")), TABLE).mean() < 8
    assert json.loads(upcard("read", "--json", picture).stdout)["mirrored"] is True
