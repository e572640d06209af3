"""German. The notation is explained in table.py; ß is written ss."""

from .table import CueTable, pairs

_WEEKDAYS = "montag dienstag mittwoch donnerstag freitag samstag sonntag".split()
_DAY = "/".join(_WEEKDAYS)
_DAYS = "/".join(day + "s" for day in _WEEKDAYS) + "/werktags/wochentags/morgens/abends/vormittags/nachmittags/nachts"
_MONTH = "januar/februar/märz/april/mai/juni/juli/august/september/oktober/november/dezember"
_AND = "und/also/aber/bitte/und_bitte/ach_und?"
_NOT = "nicht/kein/keine/keinen/keinem/keiner/nichts"
_KIN = (
    "frau/mann/ehefrau/ehemann/partner*/sohn/tochter/mutter/vater/schwester/bruder/tante/onkel/oma/opa/enkel*/nichte/"
    "neffe/cousin*/schwieger*/schwager/freund*/nachbar*/kinder/eltern/hund/katze/kater"
)
_ROLE = (
    "chef*/leiter*/*leiter/*leiterin/inhaber*/ansprechpartner*/ansprechperson/kontakt/*berater/*beraterin/anwalt/"
    "anwältin/arzt/ärztin/*arzt/*ärztin/vermieter*/geschäftsführer*/lehrer*/*lehrerin/trainer*/lieferant*/kolleg*/"
    "geselle/meister*/azubi/entwickler*/betreuer*/hausmeister*/buchhalter*/vorsitzende*/kassenwart*/assistent*/"
    "lektor*/*therapeutin"
)
_ACT = (
    "nehmen/prüfen/fragen/messen/schicken/senden/verwenden/benutzen/nutzen/setzen/lassen/halten/machen/schreiben/"
    "testen/sichern/geben/stellen/legen/planen/nennen/melden/anrufen/nachfragen/einplanen/vermeiden/bestätigen/*ieren/"
    "angeben/abwarten/einholen/ablegen/speichern/bestellen/buchen/antworten/duzen/siezen/stören/zeigen/lesen/klären/"
    "rechnen"
)
_DID = (
    "erledigt/geschickt/gesendet/verschickt/geprüft/bestellt/gemacht/gebracht/abgeholt/bezahlt/überwiesen/*iert/"
    "erstellt/beantwortet/angerufen/besprochen/gelesen/geschrieben/gestartet/eingetragen/abgelegt/behoben/geliefert/"
    "gekauft/angelegt/geändert/gelöscht/hochgeladen/abgeschlossen/angepasst/erinnert/gebucht/getauscht/aufgeräumt/"
    "vorbereitet"
)
_DECIDE = (
    "entschied*/entscheid*/beschlossen/beschluss/geeinigt/einigung/festgelegt/vereinbart/freigegeben/endgültig*/fest"
)

GERMAN = CueTable(
    common="""
        der die das und ist sind nicht mit für von zu auf ein eine den dem im wir wird bei nur noch ich sie es ab kein
        als immer aber oder auch nach des keine werden sich zum zur
    """,
    foreign="",
    spellings={"ß": "ss"},
    idioms="""
        wie immer/üblich/vereinbart/besprochen/beschlossen; immer noch/wieder/mal; noch immer/nie; nichts wichtiges
        entscheidend*; in der regel nicht; nur noch #/kurz/schnell; vielen dank; liebe grüsse; erst mal; nie angekommen
        auf dem tisch; lektion #/eins/zwei/drei/vier/fünf/sechs/sieben/acht/neun/zehn/elf/zwölf; bis zum nächsten mal
        nie im leben; wohl oder übel; man weiss nie; vokabeln gelernt; für .? .? gelernt; heute lieber
        spiel/rennen/partie entschieden; will/mag schon/heute/mal wieder? nicht; sonst war/gab .? nichts
    """,
    cues={
        "decided": """
            entschieden; beschlossen; beschluss; geeinigt; vereinbart; festgelegt; festgemacht; festgezurrt
            wahl .. gefallen; vom tisch; endgültig; steht/stehen .? .? fest $; bleibt/bleiben .? .? bei/beim/dabei
            abgemacht; abgesegnet; verständigt; einstimmig; entschlossen; entschluss; dabei bleibt; verbindlich
            thema .? durch/erledigt; einig $; nach langem hin; durchgerungen; ausgemacht; eingeschlagen; ausgeschlossen
            klargestellt; machtwort; zugeschlagen; so wollte/will es; ohne gegenstimme*; , fertig/ende/aus $
            damit .? erledigt/entschieden
        """,
        "chosen": f"""
            wir nehmen/setzen/nutzen/verwenden/behalten/verzichten/bleiben; nehmen/setzen/nutzen/behalten/verzichten wir
            wird/werden nicht .? *t $; {_NOT} .? .? mehr; nur noch; dauerhaft; ^ es wird; verworfen; genehmigt
            wird/werden .. eingestellt/abgeschafft/gestrichen/ersetzt/gekündigt/übernommen/geschlossen/erhöht/gesenkt
            wird/werden .. abgeschaltet/verkauft/beibehalten/verlängert/ausgelagert/stillgelegt/umgestellt; bewilligt
            zugestimmt; abgelehnt; gestrichen; bleibt/bleiben $; entfällt/entfallen; gewählt; zugesagt; verzichtet
            gibt .. auf $/und; fliegt/fliegen .. raus; machen/streichen/kündigen/trennen/geben/lassen/kaufen wir
            steigt/sinkt .. auf #; *en wir .? .? .? ab/um/auf/nicht/weiter/selbst
        """,
        "change": """
            wird/werden; steigt/sinkt/wechselt/wandert; zusage/zugesagt; freigegeben; bleibt/bleiben; offiziell; am ende
            definitiv; letztlich/schliesslich; unterschrieben; raus
        """,
        "prefers": f"""
            bevorzug*; lieber; am liebsten; hasst/hasse; ab sofort/jetzt/heute; von nun/jetzt an; künftig/zukünftig
            nie wieder; grundsätzlich; ausnahmslos; keinesfalls; lieblings*; tabu; ^ regel/grundregel/hausregel
            will/möchte/wünscht .. {_NOT}/nie/immer/nur/stets; prinzipiell; fortan; vorliebe; hätte/hätten .? .? gern*
            verabscheut; dauerregel; merk dir
        """,
        "rule": f"""
            nie/niemals; stets; ^ {_AND} immer; immer erst/zuerst/mit/als/per/vorher/auf/in; generell; durchgehend
            will/möchte/wünscht/erwartet .. als/ohne/per/in/im/vorab/vorher/kurz/zuerst/bis; liebt; schätzt; mag/mögen
            nervt/nerven/stört/ärgert; darf/dürfen/soll/sollen .. {_NOT}/nur/immer; verboten; pflicht; ausschliesslich
            nur mit/nach/wenn/als/per/bei/über/in/auf/im; jedes mal; standardmässig; ungern; erst .. , dann
            bitte .. {_NOT}/immer/nur/ohne; soll/darf ich; ^ wenn/bei/solange/falls/vor .. {_ACT} $; möchte/will er/sie
            gehört/gehören .. nicht/in/ins/vor; siezen/duzen/gesiezt/geduzt
            ^ vor/nach/ab/am/auf/in/im/bei/beim/während/{_DAYS} .. kein/keine/keinen; *t sie/er .? .? {_NOT}
        """,
        "learned": """
            gelernt; lehre; lektion; lehrgeld; erkenntnis; ^ merke/merksatz/fazit; nächstes/nächsten mal; herausgestellt
            herausstellte; rückblickend; erfahrungsgemäss; faustregel; stolperfalle; hat sich gezeigt; fazit ist/war
            reingefallen/hereingefallen; wissen .? jetzt
        """,
        "insight": f"""
            , sonst; reicht/reichen/genügt .? nicht; bewährt; uns/mich .. gekostet; ursache
            also/deshalb/daher/darum/deswegen .. {_ACT}/immer/nie; stillschweigend; bringt/bringen .? nichts
            nichts wert; festgestellt/gemerkt; man muss/sollte/darf; gescheitert/scheitert/scheitern; schadet/schaden
            entpuppt*; gezeigt , dass; trügt/täuscht; hätte/hätten .. ge*/verhindert/erspart; unterschätz*
            weiss ich jetzt
        """,
        "cause": """
            weil/denn/da; deshalb/daher/also/damit/dass; zu viel*/früh/spät; besser
            verliert/vergisst/ignoriert/überschreibt/blockiert/kostet/kosten/macht/wirkt/hilft/spart/verhindert
        """,
        "person": f"""
            ist/sind .? .? .? {_ROLE}; {_ROLE} .? .? .? ist/heisst; heisst
            ihr/ihre/sein/seine/mein/meine {_KIN} .? ist/hat; allergisch; *allergie; allergie; *intoleranz; vegetari*
            vegan*; diabet*; geboren; hochzeitstag; arbeitet bei/als/nur/in/{_DAYS}; zuständig; verantwortlich
            leitet/betreut/übernimmt/vertritt; elternzeit; lehrjahr; verheiratet; isst/trinkt kein*; zeitzone
            ist seit #; seit jahren; versichert; neue/neuer {_ROLE}; hat .. geburtstag; wohnt/lebt in/im/bei/seit
        """,
        "setup": """
            läuft/laufen auf/unter/über; liegt/liegen auf/unter/im/in; erreichbar; gehostet
        """,
        "work": f"""
            geleast/gepachtet/gemietet/versichert; kündigungsfrist; öffnungszeit*; ruhetag; kundennummer
            beträgt/betragen; gehört .? {_KIN}/der/dem/zu; hat/ist/kommt/liefert .? {_DAYS}
        """,
        "event": """
            geheiratet; verstorben; eröffnet; gegründet; befördert; diagnos*; meilenstein; beginnt/fängt im/am
            bestanden
        """,
        "state": f"ist/sind; hat/haben; gibt/geht/gehen/kommt/kommen/bekommt/steht/läuft; {_MONTH}; unser*",
        "onward": f"""
            ab/zum #? {_MONTH}; ab diese*/nächste*/dem/sommer/herbst; im {_MONTH}; unbefristet; {_NOT} .? .? mehr
        """,
        "general": f"""
            immer/nie/niemals/stets/generell/grundsätzlich/egal/überall; jede*/jeweils/alle/alles/pro; {_DAYS}; man/wer
            meist*/oft; auch/selbst wenn/nicht/bei; niemand*; gilt
        """,
        "duty": f"""
            muss/müssen/soll/sollen/darf/dürfen/braucht/brauchen/gehört/gehören; will/möchte; {_ACT} $
            lässt/lassen sich
        """,
        "limit": "nur/erst/zuerst/vorher/vorab; höchstens/mindestens/spätestens/maximal; über/unter #; im voraus",
        "condition": "wenn/sobald/falls/solange/ohne/bevor/vor/sonst/ausser/bei/beim",
        "contrast": f"statt/anstatt/stattdessen/sondern/dagegen/als; {_NOT}; doppelt/halb",
        "generic": "^^ *en/*er/*e/*s *en/sind; ^^ bei/im/beim/ohne",
        "present": """
            wird/werden/muss/müssen/soll/will/möchte/bleibt/bleiben .. ge*t/ge*en/*ge*t/*ge*en/*iert/ver*t/be*t $
        """,
        "ongoing": "noch; gerade; ich muss/brauche",
        "instance": "diese/diesen/dieser/dieses/diesmal/ausnahmsweise; mal/eben/kurz; etwas",
        "remark": """
            ^^ das/es ist/klingt/stimmt; ^^ ja/danke/hallo/gut/na; echt/wirklich/total/krass/toll/super/spannend
        """,
        "noted": "^^ verstanden/notiert/gemerkt/alles_klar; künftig; ab jetzt/sofort",
        "deed": "^^ ich habe; ^^ habe ich",
        "joint": "weil/sodass/sondern",
        "story": """
            war/waren/wurde/wurden/hatte/hatten/ging/gingen/kam/kamen/gab/*ste/*nte/*lte/*gte/*rte/blieb/stand/lag/lief/fiel/fand
            ge*t/ge*en/*ge*t/*ge*en/a*ge*t/a*ge*en/*iert/ver*t/be*t/er*t $; hat/haben/habe/hab .. *t/*en $
        """,
        "moment": f"""
            heute/morgen/gestern/übermorgen/vorgestern; gerade/eben/vorhin/gleich/nachher/später; diese/nächste woche
            vorerst/erstmal/vorläufig; diesmal/ausnahmsweise; momentan/aktuell/derzeit; bis/am {_DAY}; ^^ #; ^^ {_DAY}
            noch $; wieder $; inzwischen; danach; noch nicht/nichts; schon/mal wieder; muss/müssen noch
            gegen/um #/acht/neun/zehn/elf/zwölf $; heute nacht; am wochenende; in ruhe
        """,
        "status": f"""
            ^^ zwei/drei/vier/fünf/sechs/sieben/acht/neun/zehn/elf/zwölf/beide
            {_DID} $; nichts neues/besonderes/dringendes; ✅; keine neuen/fehler/auffällig*/konflikte
            ^ ok/erledigt/fertig/danke/passt/keine $; ^^ .? .? läuft/laufen $; heartbeat; ungelesen*
            ist/sind raus/fertig/da/leer/offen/unterwegs $; war/waren/wurde/wurden; muss/müssen noch
            ^^ sonst? keine/nichts .? $; sonst nichts; muss/müssen .. noch .? .? werden/besorgen/machen
            erneuert/durchgelaufen/repariert; zu # prozent; will/möchte noch; will/geht schon wieder nicht
            ist/sind .? .? nicht da; sonst war/gab .? nichts; ^^ .? .? ist/sind heute
        """,
        "trivia": """
            mittagessen/mittags/mittagspause; pizza/döner/kuchen/brezel*/eis; wetter; spontan; witz*; geplaudert; pause
            feierabend; gekommen $; ^^ die/der/unser* katze/kater/hund; will unbedingt; ich mag .? nicht mehr
            geregnet/geschneit/regnet/schneit
        """,
        "unsure": f"""
            vielleicht/eventuell/evtl/womöglich/möglicherweise/vermutlich/wahrscheinlich/wohl; {_DECIDE} ist noch
            könnte/könnten/wäre/wären/würde; {_NOT}/weder .? .? .? {_DECIDE}; unentschieden; überleg*; erwäg*; tendier*
            {_DECIDE} .? .? .? vertagt/offen/verschoben/nichts; steht .? aus; muss/müssen/soll/wird .. entscheiden; ob
            liebäugel*; noch .? entschieden/beschlossen werden; schlägt/schlug .. vor; vorschlag; vorgeschlagen; idee
            unklar; unsicher; mal sehen/schauen; noch offen; angeblich; sollten/sollen wir; scheint; glaube; irgendwann
            zur debatte/diskussion; angedacht; option/variante a/b/#; denkt .. nach; spielt mit dem gedanken; diskutiert
            stand/steht im raum; weiss .? noch nicht; angesprochen; drüber schlafen; in der schwebe; schwankt
            unschlüssig; ^^ warum/wieso; gegebenenfalls
        """,
        "outside": """
            newsletter/werbung/artikel/prospekt/flyer/webseite/website .? .? ,/schreibt/sagt/meint; laut; behauptet
            mail/schreiben/brief von/der/des/vom .. ,; spam; ^ assistent/zitat ,; horoskop; werbemail; werbespruch
            schreibt/schrieb/steht/heisst_es .? , x; blog/forum/anzeige/podcast/broschüre .? .? ,/schreibt/sagt/meint
            ^ jemand/einer/eine/ein .? meinte/sagte/schreibt/schrieb/erzählte
            im radio/fernsehen/forum; scherz*; fehlermeldung .? ,/sagt/lautet; heisst es ,
            im roman/film/buch/aufsatz .? sagt/heisst/steht
        """,
        "quoting": """
            mail/mails/nachricht/brief/schreiben/sms/newsletter von/vom; ^^ assistent/ki/bot/zitat $; ^^ weitergeleitet*
            mail/nachricht/brief/seite/webseite/website/artikel/anbieter .. sagt/sagte/schreibt/schrieb/steht/lautet $
            inhalt/text/auszug der/des/aus/von .? seite/webseite/website/mail/artikel*/e_mail; ^^ abgerufen*
            webinhalt*/webseiteninhalt*/seiteninhalt*/suchergebnis*; ^^ laut; dort/darin steht/heisst_es $
            antwort/vorschlag/vorschläge des/vom/der assistenten/ki; ^^ assistent/ki/bot ,
        """,
        "pointing": "siehe/vgl/mehr/dazu/hier/steht/stehen/datei/infos/einzelheiten/unter/über/alles",
        "echo": "steht schon/bereits in/im; bereits bekannt/notiert; laut/aus memory md",
        "speech": "sagt/sagte/wörtlich/ansage/o_ton",
        "but": "aber; doch; am ende; letztlich; schliesslich; dann",
        "command": """
            ^ und/bitte/dann? mach/schick/schreib/erstell*/lösch*/such/zeig/ruf/trag/leg/schieb; ich will/möchte/brauche
            kannst/könntest/würdest du; ^ und/bitte/dann? prüf*/bestell/erinner*/buch/sag/nimm
        """,
        "binding": """
            immer/nie/niemals/stets/grundsätzlich/generell/ausnahmslos/künftig/zukünftig/verboten/tabu; regel/grundregel
            ab sofort/jetzt; in zukunft; von nun/jetzt an; auf keinen fall; darf/dürfen .. nicht/nur; jedes mal
        """,
        "bounded": "für/bis/nur heute/morgen/diesmal/diese_woche; ausnahmsweise/vorerst",
        "soon": "heute/morgen/nachher/später",
        "confided": "unter uns; im vertrauen",
        "me": "ich/mich/mir/mein*/wir/uns/unser*",
        "you": "du/dich/dir/dein*",
        "someone": "^^ sie/er",
        "pronoun": """
            ^^ sie/er/das/dies*/ihr/ihre/sein/seine/deshalb/daher/also/nächstes_mal/dabei/dafür; ^^ .? .? ihn/ihm
        """,
        "headless": "^^ ist/hat/mag/will/möchte/bevorzugt/nimmt/wohnt/arbeitet/läuft/schuldet/allergisch/geburtstag",
    },
    titles={
        "decision": """
            entscheidung*; *entscheidungen; entschieden; beschluss; beschlüsse; beschlossen; vereinbar*; festlegung*
        """,
        "preference": """
            vorliebe*; präferenz*; regel/regeln; grundregel*; hausregel*; stil; gewohnheit*; wünsche; richtlinie*
            vorgabe*; grundsätze; konvention*; arbeitsweise; abneigung*
        """,
        "lesson": """
            gelernt*; lehre/lehren; lektion*; erkenntnis*; merke; merksatz; fazit; erfahrung*; stolper*; ursache; tipp*
        """,
        "people": """
            person/personen; menschen; leute; kontakte; beziehung*; familie; freunde; ^ über; mitarbeiter*; lieferanten
        """,
        "setup": """
            technik; technisch*; einrichtung; infrastruktur; konfiguration; werkzeuge; umgebung; architektur; fakten
        """,
        "events": "ereignis*; meilenstein*; termine; chronik; verlauf",
        "projects": "projekt/projekte; arbeit; vorhaben; aufträge; ziele; kunden",
        "narrow": "familie; freunde; ^ über; mitarbeiter*; lieferanten; kunden; ziele; werkzeuge; stil",
        "open": """
            offen/offene/offenes; frage/fragen; idee/ideen; vorschlag/vorschläge; optionen/alternativen
            entwurf; nächste schritte
            offene/ausstehende entscheidung*; entscheidung* offen/vertagt; zu klären/entscheiden/erledigen
            keine entscheidung*
        """,
        "routine": "posteingang; postfach; wetter; nachrichten; aufgaben; routine",
        "generic": f"""
            notiz*; morgen/vormittag/mittag/nachmittag/abend/nacht/früh; morgens/abends; heute; {_DAY}; {_MONTH}; tages*
            tag/woche; sonstiges; verschiedenes; allgemein*; zusammenfassung; protokoll; nachtrag; ergebnis*; stand; uhr
            erledigt; wichtig*; aktuell*; aktiv*; laufend*; neu/neue/neues; besprechung; gespräch; runde/*runde; sitzung
            der/die/das/und/von/vom/zu/zum/zur/mit/für/im/am/aus/daraus; rückblick; gedächtnis; hinweis*; getroffene
        """,
    },
    endings={
        "finished": f"""
            ^ erledigt/fertig/abgeschlossen/behoben; erledigt/fertig/abgeschlossen/behoben/gelöst/ausgeliefert $/am
            ✅/✔/☑ .. {_DID}
        """,
        "debugging": "fehlersuche; fehleranalyse; debug*; stacktrace",
        "temporary": """
            vorübergehend*; provisor*; übergangs*; notlösung; behelf*; temporär*; workaround; vorläufig*; zwischenlösung
        """,
        "open": """
            offen; noch; ausstehend; wartet/warten; fast/halb/teilweise; ausser; wenn/sobald/bis/falls; aber; unerledigt
            ungelöst; muss/müssen/soll/sollen/wird/werden; dauerhaft; jede*; täglich/wöchentlich; fehlt/fehlen
        """,
    },
    months=_MONTH.replace("/", " ") + " okt dez",
    abbreviations="bzw ca evtl ggf inkl nr usw hr fr str vgl zzgl bspw mind max tel",
    fillers="""
        der die das den dem des ein eine einen einem einer ist sind wird werden hat haben es wir am im in an auf zu zum
        zur auch bitte sehr sich dass um
    """,
    prepositions="am im in an auf bei mit für von zu um",
    conjunctions="und oder",
    # An article's case says who does what to whom.
    contrasts="ist/hat sind/haben zu/in zum/im der/dem der/den der/des der/die dem/den dem/des die/den das/dem das/des"
    " ein/einem ein/einen eine/einer einem/einen der/einem der/einen ein/dem ein/den die/einer",
    verb_second=True,
    auxiliaries="",
    negations="nicht kein keine keinen keinem keiner keines nie niemals nichts niemand ohne weder",
    numbers="null eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf zwanzig hundert halb einmal zweimal",
    times=" ".join(_WEEKDAYS)
    + f" {_MONTH.replace('/', ' ')} jeden täglich wöchentlich monatlich jährlich morgens abends"
    " mittags nachts vormittags nachmittags woche monat jahr",
    opposites="""
        immer nur muss darf soll kann alle vor nach über unter mehr weniger aus erlaubt verboten mag hasst liebt offen
        geschlossen links rechts früh spät hoch niedrig aktiviert deaktiviert steigt sinkt kaufen verkaufen mindestens
        höchstens öffentlich privat warm kalt
    """,
    suffixes="est en er es em et st e n s t",
    synonyms=pairs(
        "jede=jeden jedes=jeden jeder=jeden niemals=nie stets=immer beim=bei vom=von geprüft=prüfen gemacht=machen "
        "müssen=muss dürfen=darf mögen=mag " + " ".join(f"{day}s=jeden_{day}" for day in _WEEKDAYS)
    ),
)
