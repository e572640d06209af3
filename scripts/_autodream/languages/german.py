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
            thema .? durch/erledigt; einig $; nach langem hin; durchgerungen; festgehalten ,; ausgemacht; gesetzt $
            basta/punkt $; eingeschlagen; ausgeschlossen; klargestellt; machtwort; zugeschlagen; so wollte/will es
            ohne gegenstimme*; , das steht/gilt $; , fertig/ende/aus $; damit .? erledigt/entschieden
            entscheidung ist/steht/fiel/gefallen/getroffen/für/gegen; wahl fiel/fällt
        """,
        "chosen": f"""
            wir nehmen/setzen/nutzen/verwenden/behalten/verzichten/bleiben; nehmen/setzen/nutzen/behalten/verzichten wir
            wird/werden nicht .? *t $; {_NOT} .? .? mehr; nur noch
            wird/werden .. eingestellt/abgeschafft/gestrichen/ersetzt/gekündigt/übernommen; dauerhaft; ^ es wird
            wird/werden .. abgeschaltet/verkauft/beibehalten/verlängert/ausgelagert/stillgelegt; verworfen; genehmigt
            ab/zum #? {_MONTH}; bewilligt; zugestimmt; abgelehnt; gestrichen; bleibt/bleiben $; entfällt/entfallen
            gewählt; abgesagt; wird/werden .. nicht .? verlängern/geben/kaufen/machen/kommen/stattfinden
            gibt .. auf $/und; zugesagt; lautet nun/jetzt; fliegt/fliegen raus
            machen/streichen/kündigen/trennen/geben/lassen/kaufen wir; verzichtet; steigt/sinkt .. auf #; vergeben
            eingestampft; ^ kein/keine/keinen . .? , dafür/dazu/das/wir; angemeldet
            wird/werden .. abgegeben/geschlossen/begrenzt/erhöht/gesenkt/umgestellt
            bekommt/bekommen/erhält .. den auftrag/job; ^^ *tet/*izt/*aut/*hlt wird/werden mit/per/ab/nur
            *en wir .? .? .? ab/um/auf $; *en wir weiter/weiterhin/nicht/künftig/selbst; auf {_MONTH} gelegt/festgesetzt
            ab diesem/nächstem/sofort jahr/monat/quartal
        """,
        "change": """
            statt/anstatt/stattdessen/anstelle; wird/werden; steigt/sinkt/wechselt/wandert; zusage/zugesagt; freigegeben
            bleibt/bleiben; offiziell; definitiv; letztlich/schliesslich; am ende; unterschrieben
        """,
        "prefers": f"""
            bevorzug*; lieber; am liebsten; hasst/hasse; ab sofort/jetzt/heute; von nun/jetzt an; künftig/zukünftig
            nie wieder; grundsätzlich; ausnahmslos; keinesfalls; lieblings*; tabu; ^ regel/grundregel/hausregel
            will/möchte/wünscht .. {_NOT}/nie/immer/nur/stets; prinzipiell; fortan; vorliebe
            kommt/kommen .. nicht infrage/in_frage; hätte/hätten .? .? gern*; verabscheut; dauerregel; in zukunft
            auf keinen fall; legt .? wert; merk dir
        """,
        "rule": f"""
            nie/niemals; stets; ^ {_AND} immer; immer erst/zuerst/mit/als/per/vorher/auf/in; generell; durchgehend
            will/möchte/wünscht/erwartet .. als/ohne/per/in/im/vorab/vorher/kurz/zuerst/bis; liebt; schätzt
            nervt/nerven/stört; darf/dürfen/soll/sollen .. {_NOT}/nur/immer; verboten; pflicht; ausschliesslich
            ^ {_AND} {_NOT} .. ohne/bevor/vor/nach/während/{_ACT}; nur mit/nach/wenn/als/per/bei/über/in/auf/im
            jedes mal; standardmässig; ungern; erst .. , dann; bitte .. {_NOT}/immer/nur/ohne
            ^ wenn/bei/solange/falls/vor .. {_ACT} $; soll/darf ich; spar dir
            möchte/will er/sie .. bleiben/werden/haben/sehen/hören/bekommen; mehr anfangen; eigenmächtig
            gehört/gehören .. nicht/in/ins; freihalten; ärgert/ärgern; ^ keine/kein .. , keine/kein/nur; gewohnt
            siezen/duzen; ^ vor/nach/ab/am/{_DAYS} .. kein/keine/keinen; mag/mögen; kann/können .. nichts anfangen
            ^ während/beim/zwischen .. keine/kein/nicht; bitte auf/in/als/per/mit
            liest/öffnet/hört/beantwortet .. nicht/keine ,; nicht dauernd/ständig/andauernd/jedes_mal
            so findet/will/möchte/mag/kennt sie/er; ^ {_DAYS} wird/werden nicht/nichts; hätte .. gern; gesiezt/geduzt
            ^^ keine/kein/keinen . in/im/am/bei/beim/nach/vor/an/auf/per . .? $; möchte/will .. schriftlich/alles
            , auch nicht/wenn/bei/die; legt/legen .. vor , bevor; ^^ auf/in/im/bei/beim/am/an . .? keine/kein/keinen
        """,
        "norm": f"""
            immer; nur; muss/müssen; soll/sollen; darf/dürfen; will/möchte; bitte; , nicht/kein/keine; {_DAYS}; {_ACT} $
            höchstens/mindestens/spätestens/maximal; auch wenn/nicht/bei; jede/jeden/jeder/jedes; gehört/gehören; ausser
            gilt; ich .. nichts; nichts; sondern; selbst wenn; gern/gerne; pro; alle; niemand*; zuerst; überall/nirgends
        """,
        "learned": """
            gelernt; lehre; lektion; lehrgeld; erkenntnis; ^ merke/merksatz/fazit; nächstes/nächsten mal; herausgestellt
            herausstellte; rückblickend; erfahrungsgemäss; faustregel; stolperfalle
            fehler/ursache/grund/trick/haken .. war/ist ,; hat sich gezeigt; fazit ist/war; reingefallen/hereingefallen
            wissen .? jetzt; stellte/stellt sich .? heraus; im nachhinein; fürs nächste
        """,
        "insight": f"""
            , sonst; reicht/reichen/genügt .? nicht; bewährt; hat/haben uns .. gekostet/eingebrockt; ^ achtung/vorsicht
            also/deshalb/daher/darum/deswegen .. {_ACT}/immer/nie; ursache; stillschweigend; ^ wer .. ,
            bringt .? nichts; festgestellt; man muss/sollte/darf; gescheitert; scheitert/scheitern; nur .. lassen $
            sonst nicht; schadet/schaden; entpuppt*; übeltäter; gezeigt , dass; endet/enden .? in/mit; ist .? verlass
            hat/haben mich .. gekostet; zu spät .. ,; liest/merkt/sieht niemand/keiner; nimmt/akzeptiert .. nichts/nur
            nie .. , ist/sind; trügt/täuscht; hätte das/es .? gefunden/verhindert/gezeigt/gespart/gemerkt
            landen/landet .? auf/im/in; sind/ist nichts wert; länger .. als angegeben/gedacht/geplant; unterschätz*
            verloren gegangen; verschluckt/unterschlägt; übersehen/übersieht/vergessen die meisten/viele/alle
        """,
        "cause": """
            weil/denn/da; wenn/sobald/falls/solange; ohne; bevor/vor; deshalb/daher/also/damit; man; nicht/kein/keine
            zu viel*; braucht/brauchen/verliert/vergisst/ignoriert/überschreibt/frisst/blockiert/kostet/macht; besser
            meist*/oft; erst; dass; sonst; dagegen; als; wirkt/hilft/spart/verhindert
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
        "story": """
            war/waren/wurde/wurden/hatte/hatten/ging/kam/gab/musste/konnte/blieb/stand/sass/fiel
            hat/haben/habe .. *cht/*ert/*tet/*fft/*det/*zt/gesprochen/geschlafen/gesehen/gegessen/gefunden/genommen $
            ist/sind/bin .. gekommen/gegangen/gefahren/geblieben/gewesen
        """,
        "moment": f"""
            heute/morgen/gestern/übermorgen/vorgestern; gerade/eben/vorhin/gleich/nachher/später; diese/nächste woche
            vorerst/erstmal/vorläufig; diesmal/ausnahmsweise; momentan/aktuell/derzeit; bis/am {_DAY}; ^^ #; ^^ {_DAY}
            noch $; wieder $; inzwischen; danach; noch nicht/nichts; schon/mal wieder; muss/müssen noch
            gegen/um #/acht/neun/zehn/elf/zwölf $; heute nacht; am wochenende; in ruhe
        """,
        "status": f"""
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
            {_DECIDE} .? .? .? vertagt/offen/verschoben/aus/nichts; muss/müssen/soll/wird .. entscheiden; liebäugel*; ob
            noch .? entschieden/beschlossen werden; schlägt/schlug .. vor; vorschlag; vorgeschlagen; idee; unklar
            unsicher; mal sehen/schauen; noch offen; angeblich; sollten/sollen wir; scheint; glaube; irgendwann
            zur debatte/diskussion; angedacht; option/variante a/b/#; denkt .. nach; spielt mit dem gedanken; diskutiert
            stand/steht im raum; weiss .? noch nicht; angesprochen; drüber schlafen; in der schwebe; schwankt
            unschlüssig; gegebenenfalls
        """,
        "outside": """
            newsletter/werbung/artikel/prospekt/flyer/webseite/website .? .? ,/schreibt/sagt/meint; laut; behauptet
            mail/schreiben/brief von/der/des/vom .. ,; spam; ^ assistent/zitat ,; horoskop; werbemail; werbespruch
            schreibt/schrieb/steht/heisst_es .? , x; blog/forum/anzeige/podcast/broschüre .? .? ,/schreibt/sagt/meint
            ^ jemand/einer/eine_kundin/ein_kunde/ein_gast .? meinte/sagte/schreibt/schrieb/erzählte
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
            ^ und/bitte/dann? mach/schick/schreib/erstell*/lösch*/such/zeig/ruf/trag/leg; kannst/könntest/würdest du
            ich will/möchte/brauche; ^ und/bitte/dann? prüf*/bestell/erinner*/buch/sag/nimm
        """,
        "standing": f"immer/nie/niemals/stets/generell/durchgehend; jede*; {_NOT} .? .? mehr; hör auf; {_DAYS}",
        "binding": """
            immer/nie/niemals/stets/grundsätzlich/generell/ausnahmslos/künftig/zukünftig/verboten/tabu; regel/grundregel
            ab sofort/jetzt; in zukunft; von nun/jetzt an; auf keinen fall; darf/dürfen .. nicht/nur; jedes mal
        """,
        "bounded": "für/bis/nur heute/morgen/diesmal/diese_woche; ausnahmsweise/vorerst",
        "soon": "heute/morgen/nachher/später",
        "confided": "unter uns; im vertrauen",
        "me": "ich/mich/mir/mein*/wir/uns/unser*",
        "you": "dich/dein*",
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
