from xml.sax.saxutils import escape

from tests.ferry_debate import SPEAKERS

NORA, YUSUF, RUFUS = SPEAKERS
CHAIR, STRANGER = "Odile Fenmore", "Zeb Quillfeather"
DEMIRANT = "urn:tellers:demo:yusuf-demirant"
_OTHERS = {CHAIR: 'pm:role="chair" pm:function="The Speaker"', STRANGER: 'pm:role="mp" pm:function="Mr"'}

MARCH = [
    [
        (CHAIR, "I call Ms Tidewell."),
        (NORA, "👩‍👩‍👧 Will the Minister tell Daylight what the <b>café</b> costs? The Minister is silent."),
        (YUSUF, "=Does Ms Tidewell agree with the Minister?"),
        (NORA, "Mr Demirant knows that Daylight does not."),
    ],
    [(RUFUS, "Mr Demirant asked: is the ferry late? It is not."), (NORA, "Is Mr Penhallow sure?")],
]
NOVEMBER = [
    [(YUSUF, "Can the Minister save the ferries? I thank Mr Quillfeather.")],
    [(RUFUS, "I can.")],
    [(STRANGER, "Nobody believes it.")],
]


def write_sitting(folder, name, date, scenes):
    def speech(who, text, attributes=""):
        return f'<speech pm:speaker="{who}" {attributes or (SPEAKERS | _OTHERS)[who]}><p>{escape(text)}</p></speech>'

    body = "".join(f'<scene pm:type="speaker">{"".join(speech(*said) for said in scene)}</scene>' for scene in scenes)
    path = folder / f"{name}.xml"
    path.write_text(
        f"""<root xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:pm="http://www.politicalmashup.nl">
          <meta><dc:identifier>{name}</dc:identifier><dc:date>{date}</dc:date>
            <dc:language><pm:language xmlns:t="http://purl.org/dc/terms/" t:ISO639-2="eng"/></dc:language>
            <dc:subject><pm:house pm:house="commons"/></dc:subject></meta>
          <proceedings xmlns="http://www.politicalmashup.nl"><topic pm:title="{name}">{body}</topic></proceedings>
        </root>""",
        encoding="utf-8",
    )
    return path
