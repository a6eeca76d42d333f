"""A small invented debate in the demo's parliament, with the characters that throw offsets off."""

from xml.sax.saxutils import escape

from tests.environment import FIXTURES

REGISTER = FIXTURES / "demo/register.csv"
DAYLIGHT = "urn:tellers:demo:daylight"
HARBOUR = "urn:tellers:demo:harbour-party"
TIDEWELL = "urn:tellers:demo:nora-tidewell"
PENHALLOW = "urn:tellers:demo:rufus-penhallow"

SPEAKERS = {
    "Nora Tidewell": 'pm:role="mp" pm:function="Ms" pm:party="Daylight"',
    "Yusuf Demirant": 'pm:role="mp" pm:function="Mr" pm:party="Harbour Party"',
    "Rufus Penhallow": 'pm:role="government" pm:function="Minister for Transport"',
}
SCENES = [
    [
        (
            "Nora Tidewell",
            "A family 👩‍👩‍👧 waits at the cafe\u0301 𝔛x\u0301.  So\u00a0Daylight asks the Minister about Rotterdam. "
            "<b>We</b> in Daylight will not wait. Does the Harbour Party agree? We in Daylight do.",
        ),
        ("Yusuf Demirant", "Ms Tidewell forgets the gale off Norway."),
    ],
    [("Rufus Penhallow", "I thank Mr Demirant, and I share the worry of Daylight about Rotterdam.")],
]


def write_debate(folder):
    def speech(name, text):
        return f'<speech pm:speaker="{name}" {SPEAKERS[name]}><p>{escape(text)}</p></speech>'

    scenes = "".join(f'<scene pm:type="speaker">{"".join(speech(*said) for said in scene)}</scene>' for scene in SCENES)
    path = folder / "ferry.xml"
    path.write_text(
        f"""<root xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:dcterms="http://purl.org/dc/terms/"
              xmlns:pm="http://www.politicalmashup.nl">
          <meta><dc:identifier>ferry</dc:identifier><dc:date>2011-03-15</dc:date>
            <dc:language><pm:language dcterms:ISO639-2="eng">English</pm:language></dc:language>
            <dc:subject><pm:house pm:house="commons"/></dc:subject></meta>
          <proceedings xmlns="http://www.politicalmashup.nl"><topic pm:title="The ferry">{scenes}</topic></proceedings>
        </root>""",
        encoding="utf-8",
    )
    return path


def write_days(folder, days):
    """The ferry debate on these days of March: two scenes and 50 words each."""
    text = write_debate(folder).read_text(encoding="utf-8")
    paths = [folder / f"day-{day}.xml" for day in days]
    for day, path in zip(days, paths, strict=True):
        path.write_text(text.replace(">ferry<", f">day-{day}<").replace("03-15", f"03-{day}"), encoding="utf-8")
    return paths
