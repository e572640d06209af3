"""German. The notation is explained in table.py; ß is written ss."""

from .table import Language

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

GERMAN = Language(
    common="""
        der die das und ist sind nicht mit für von zu auf ein eine den dem im wir wird bei nur noch ich sie es ab kein
    """,
    foreign="",
    spellings={"ß": "ss"},
    idioms="""
        wie immer/üblich/vereinbart/besprochen/beschlossen; immer noch/wieder/mal; noch immer/nie; nichts wichtiges
        entscheidend*; in der regel nicht; nur noch #/kurz/schnell; vielen dank; liebe grüsse; erst mal; nie angekommen
        auf dem tisch; lektion #/eins/zwei/drei/vier/fünf/sechs/sieben/acht/neun/zehn/elf/zwölf; bis zum nächsten mal
        nie im leben; wohl oder übel; man weiss nie; vokabeln gelernt; für .? .? gelernt
        spiel/rennen/partie entschieden; heute lieber
    """,
    cues={
        "decided": """
            entschieden; beschlossen; beschluss; entscheidung ist/steht/fiel/gefallen/getroffen/für/gegen; geeinigt
            vereinbart; festgelegt; festgemacht; festgezurrt; wahl .. gefallen; wahl fiel/fällt
            steht/stehen .? .? fest $; vom tisch; endgültig; bleibt/bleiben .? .? bei/beim/dabei; abgemacht; abgesegnet
            grünes licht; verständigt; einstimmig; den zuschlag; ein für alle mal; entschlossen; beschlossene sache
            sind uns einig; entschluss; dabei bleibt; verbindlich; thema .? durch/erledigt
            ist fix/amtlich/besiegelt/durch $; nach langem hin; durchgerungen; einig $; festgehalten ,; abgestimmt und
            ausgemacht; gesetzt $; basta/punkt $; letztes wort; würfel .? gefallen; eingeschlagen; unter dach und fach
            ausgeschlossen; so abgestimmt; dafür/dagegen gestimmt; klargestellt; auftrag .? erteilt/vergeben; machtwort
            segen gegeben; so der vorstand/beschluss; zugeschlagen
        """,
        "chosen": f"""
            steigen/steigt/stellen/stellt/satteln .. um $; wechseln/wechselt .. zu/zum/zur/auf
            umgestellt/umstieg/umstellung auf; wir nehmen/setzen/nutzen/verwenden/behalten/verzichten/bleiben
            nehmen/setzen/nutzen/behalten/verzichten wir
            wird/werden .. eingestellt/abgeschafft/gestrichen/ersetzt/gekündigt/übernommen
            wird/werden .. abgeschaltet/verkauft/beibehalten/verlängert/ausgelagert/stillgelegt
            wird/werden nicht .? *t $; {_NOT} .? .? mehr; nur noch; dauerhaft; ^ es wird
            lassen .. sausen/bleiben/fallen; verworfen; ist gestorben/raus; ab/zum #? {_MONTH}
            ab nächste*/kommende*/dem_nächsten; genehmigt; bewilligt; zugestimmt; abgelehnt; gestrichen
            bleibt/bleiben $; entfällt/entfallen; fällt weg; gewählt; ist gesetzt/fix; macht das rennen; ist schluss
            geben .. auf $; wird/werden .. nicht .? verlängern/geben/kaufen/machen/kommen/stattfinden
            wird es nicht/keine/keinen/kein; gibt .. auf $/und; abgesagt; zugesagt; lautet nun/jetzt
            bleibt/bleiben .. wie/unverändert/erhalten/im/in; wir gehen mit
            wir machen/kaufen/streichen/kündigen/trennen/stellen/geben/lassen
            machen/streichen/kündigen/trennen/geben/lassen/kaufen wir; fliegt/fliegen raus; mustert .. aus
            setzt/setzen .? .? auf; verzichtet; ersetzt .. durch; zieht/ziehen .. um $; steigt/sinkt .. auf #
            hat/haben gewonnen; hat sich durchgesetzt; geht/gehen an $; vergeben; findet .. statt; läuft aus
            eingestampft; wird/werden .. aufgegeben/abgelöst/eingeführt; tritt/treten/steigt/steigen .. aus $
            läuft auf .. hinaus; ^ kein/keine/keinen .. dieses jahr; hört/hören .. auf $; ist geschichte/passé
            bleibt/bleiben .. geschlossen
        """,
        "change": """
            statt/anstatt/stattdessen/anstelle; wird/werden; steigt/sinkt/wechselt/wandert; zusage/zugesagt; freigegeben
            bleibt/bleiben; offiziell; definitiv; letztlich/schliesslich; am ende; unterschrieben
        """,
        "prefers": f"""
            bevorzug*; lieber; am liebsten; hasst/hasse; ab sofort/jetzt/heute; von nun/jetzt an; künftig/zukünftig
            in zukunft; nie wieder; grundsätzlich; ausnahmslos; auf keinen fall; keinesfalls; unter keinen umständen
            lieblings*; tabu; mag/mögen; kann .. nicht leiden/ausstehen; legt .? wert; besteht darauf/auf; merk dir
            ^ regel/grundregel/hausregel; will/möchte/wünscht .. {_NOT}/nie/immer/nur/stets; ohne ausnahme; prinzipiell
            fortan; vorliebe; kommt/kommen .. nicht infrage/in_frage; hätte/hätten .? .? gern*
            geht/gehen .? .? .? vor .. ,; wichtig ist ihr/ihm; ist ihr/ihm/mir wichtig; bis auf weiteres
            ein für allemal; no go; verabscheut; kann .. nicht ab $; zieht .. vor $; gilt immer/für_alle/ab; dauerregel
            als standard
        """,
        "rule": f"""
            nie/niemals; stets; ^ {_AND} immer; immer .. {_ACT}; immer erst/zuerst/mit/als/per/vorher/auf/in; generell
            durchgehend; will/möchte/wünscht/erwartet .. als/ohne/per/in/im/vorab/vorher/kurz/zuerst/bis; liebt; schätzt
            nervt/nerven/stört; darf/dürfen/soll/sollen .. {_NOT}/nur/immer
            ^ {_AND} {_NOT} .. ohne/bevor/vor/nach/während/{_ACT}; verboten; pflicht
            nur mit/nach/wenn/als/per/bei/über/in/auf/im; ausschliesslich; jedes mal; standardmässig; hör auf
            schluss mit; braucht/brauchen .. freigabe/zustimmung/ok/okay/genehmigung; vorher/vorab/zuerst/erst .. {_ACT}
            erst .. , dann; bitte .. {_NOT}/immer/nur/ohne; ^ wenn/bei/solange/falls/vor .. {_ACT} $; nenn mich; ungern
            hält nichts; egal wie/ob; soll/darf ich; ich soll/darf; sollen meine
            möchte/will er/sie .. bleiben/werden/haben/sehen/hören/bekommen; mehr anfangen; bei jedem/jeder
            ohne rückfrage/rücksprache/nachfrage; eigenmächtig; spar dir; lass .. weg; gehört/gehören .. nicht/in/ins
            geht/gehen .. niemanden; schwört auf; ist/sind .. heilig/reserviert/freizuhalten/untersagt/vertraulich
            ist/sind .. zu *ieren/vermeiden/prüfen/melden; alles über/unter/ab/was; freihalten; ärgert/ärgern
            findet .. furchtbar/schrecklich/albern/unhöflich/lästig/nervig; freut sich über; hat es gern
            ^ keine/kein .. , keine/kein/nur; siezen/duzen; nichts zu suchen
            ^ vor/nach/ab/am/{_DAYS} .. kein/keine/keinen; will/möchte .. sofort/vorher/jede*; für sie/ihn nichts
            liegt ihr/ihm; besteht auf; bittet/bat darum; gewohnt
        """,
        "norm": f"""
            immer; nur; muss/müssen; soll/sollen; darf/dürfen; will/möchte; bitte
            höchstens/mindestens/spätestens/maximal; , nicht/kein/keine; auch wenn/nicht/bei; {_DAYS}
            jede/jeden/jeder/jedes; {_ACT} $; gehört/gehören; ausser; gilt; ich .. nichts; nichts; sondern; selbst wenn
            gern/gerne; pro; {_DAY} bis; alle; niemand*; zuerst; überall/nirgends
        """,
        "learned": """
            gelernt; lehre; lektion; lehrgeld; erkenntnis; ^ merke/merksatz/fazit; nächstes/nächsten mal; herausgestellt
            herausstellte; stellte/stellt sich .? heraus; im nachhinein; rückblickend; erfahrungsgemäss; faustregel
            stolperfalle; fehler/ursache/grund/trick/haken .. war/ist ,; wissen wir jetzt; weiss ich jetzt
            hätte/hätten .. sollen/müssen; hat sich gezeigt; zeigte/zeigt sich; fürs nächste; für die zukunft
            reingefallen/hereingefallen; fazit ist/war; war .? .? falsch/ein_fehler; weiss .? jetzt; wissen .? jetzt
            gemerkt , dass; klar geworden; eine lehre; passiert .? nicht noch; aus schaden
        """,
        "insight": f"""
            funktioniert/geht/klappt/hält/läuft/hilft/greift/wirkt .? .? nur/erst; , sonst
            reicht/reichen/genügt .? nicht; lohnt/rechnet sich .? nicht; zahlt sich aus; bewährt
            hat/haben uns .. gekostet/eingebrockt; rächt sich; ^ achtung/vorsicht
            also/deshalb/daher/darum/deswegen .. {_ACT}/immer/nie; lag .? an/am/daran; liegt daran; ursache
            stillschweigend; ^ wer .. ,; heisst .? nicht; sagt .? nichts; bringt .? nichts; gut zu wissen; festgestellt
            nicht verlassen/trauen; muss/sollte/darf man; man muss/sollte/darf; führt/führen .? .? zu
            verträgt/vertragen .? {_NOT}; schuld war; kein verlass; gescheitert; scheitert/scheitern; nur .. lassen $
            sonst nicht; schadet/schaden; am besten; besser , .. als; hilft/helfen .? nicht/nur
            muss/müssen .. vorher/vor/zuerst/sonst; der trick; entpuppt*; übeltäter; kam/kommt .? davon/daher
            zeigt , dass; gezeigt , dass; liegt .? nicht an; erst wenn; nur wenn; so kommt/bekommt man
            nicht automatisch; geht .? schief; taugt/taugen .? nicht*; ist .? kein beweis/ersatz; ging/gingen .. schief
            ohne zu warnen; ohne warnung/fehlermeldung/vorwarnung; zweimal/dreimal .. passiert; zum zweiten/dritten mal
            die erfahrung; ^ ohne .. bleibt/geht/gibt/wird/kommt
        """,
        "cause": """
            weil/denn/da; wenn/sobald/falls/solange; ohne; bevor/vor; deshalb/daher/also/damit; man; nicht/kein/keine
            zu viel*; braucht/brauchen/verliert/vergisst/ignoriert/überschreibt/frisst/blockiert/kostet/macht; besser
            meist*/oft; erst; dass; sonst; dagegen; als; wirkt/hilft/spart/verhindert
        """,
        "person": f"""
            ist/sind .? .? .? {_ROLE}; {_ROLE} .? .? .? ist/heisst; neue/neuer {_ROLE}; {_KIN} .? heisst/wohnt/lebt
            heisst; ist .? {_KIN}; ihr/ihre/sein/seine/mein/meine {_KIN} .? ist/hat; allergisch; *allergie; allergie
            *intoleranz; vegetari*; vegan*; diabet*; hat .. geburtstag; geburtstag ist/am; geboren; hochzeitstag
            wohnt/lebt in/im/bei/seit; arbeitet bei/als/nur/in/{_DAYS}; zuständig; verantwortlich; kümmert sich um
            leitet/betreut/übernimmt/vertritt; spricht nur/kein/fliessend; elternzeit; jahre alt; lehrjahr
            isst/trinkt kein*; nimmt .? # mg; verheiratet; zeitzone; ist seit #; seit jahren; versichert; geht in die #
            wird am # .? #; ist .? der/die einzige
        """,
        "setup": """
            läuft/laufen auf/unter/über; liegt/liegen auf/unter/im/in; befindet/befinden sich; erreichbar; gehostet
            port/adresse/pfad/ip/url ist/lautet; hängt/hängen an/am/im; unterstützt nur
        """,
        "work": f"""
            läuft/laufen/gilt .? .? bis; geleast/gepachtet/gemietet/versichert; kündigungsfrist; öffnungszeit*
            kundennummer; beträgt/betragen; gehört .? {_KIN}/der/dem/zu; hat/ist/kommt/liefert .? {_DAYS}
            jeden {_DAY}/monat/ersten; ruhetag
        """,
        "event": """
            geheiratet; verstorben; verlässt .? firma/team/betrieb; in rente/ruhestand; eröffnet; gegründet; befördert
            vertrag .? unterschrieben; diagnos*; meilenstein; live gegangen; beginnt/fängt im/am; bestanden
        """,
        "state": f"ist/sind; hat/haben; gibt/geht/gehen/kommt/kommen/bekommt/steht/läuft; {_MONTH}; unser*",
        "story": "war/waren/wurde/wurden/hatte/hatten/ging/kam/gab/musste/konnte/blieb/stand/sass/fiel",
        "moment": f"""
            heute/morgen/gestern/übermorgen/vorgestern; gerade/eben/vorhin/gleich/nachher/später
            vorerst/erstmal/vorläufig; diese/nächste woche; diesmal/ausnahmsweise; momentan/aktuell/derzeit
            bis/am {_DAY}; ^^ #; ^^ {_DAY}; noch $; wieder $; inzwischen; danach; am wochenende $
        """,
        "status": f"""
            {_DID} $; alles ok/gut/grün/ruhig/in_ordnung; nichts neues/besonderes/dringendes
            keine neuen/fehler/auffällig*/konflikte; ^ ok/erledigt/fertig/danke/passt/keine $; läuft/laufen wieder
            ^^ .? .? läuft/laufen $; heartbeat; ungelesen*; in arbeit; warte/warten auf; ✅
            ist/sind raus/fertig/da/leer/offen/unterwegs $; war/waren/wurde/wurden; muss/müssen noch
            will/möchte .? wissen; ^^ sonst? keine/nichts .? $; sonst nichts; ist/sind rot/grün
        """,
        "trivia": """
            mittagessen/mittags/mittagspause; pizza/döner/kuchen/brezel*/eis; wetter; spontan; witz*; geplaudert
            feierabend; geht/funktioniert/druckt/startet nicht mehr $; pause; termin .? abgesagt/verschoben
            ^^ ich soll die/den/das; gekommen $
        """,
        "unsure": f"""
            vielleicht/eventuell/evtl/womöglich/möglicherweise/vermutlich/wahrscheinlich/wohl
            könnte/könnten/wäre/wären/würde; {_NOT}/weder .? .? .? {_DECIDE}
            {_DECIDE} .? .? .? vertagt/offen/verschoben/aus/nichts; {_DECIDE} ist noch; unentschieden
            muss/müssen/soll/wird .. entscheiden; noch .? entschieden/beschlossen werden; überleg*; erwäg*; tendier*
            liebäugel*; schlägt/schlug .. vor; vorschlag; vorgeschlagen; idee; ob; unklar; unsicher; mal sehen/schauen
            noch offen; angeblich; sollten/sollen wir; scheint; glaube; irgendwann; zur debatte/diskussion; angedacht
            option/variante a/b/#; denkt .. nach; spielt mit dem gedanken; stand/steht im raum; weiss .? noch nicht
            angesprochen; diskutiert; drüber schlafen; in der schwebe; schwankt; unschlüssig; gegebenenfalls
        """,
        "outside": """
            newsletter/werbung/artikel/prospekt/flyer/webseite/website .? .? ,/schreibt/sagt/meint
            mail/schreiben/brief von/der/des/vom .. ,; laut; behauptet; spam; ^ assistent/zitat ,; horoskop; werbemail
            werbespruch; schreibt/schrieb/steht/heisst_es .? , x
            blog/forum/anzeige/podcast/broschüre .? .? ,/schreibt/sagt/meint
        """,
        "echo": "steht schon/bereits in/im; bereits bekannt/notiert; laut/aus memory md",
        "speech": "sagt/sagte/wörtlich/ansage/o_ton",
        "but": "aber; doch; am ende; letztlich; schliesslich; dann",
        "command": """
            ^ und/bitte/dann? mach/schick/schreib/erstell*/lösch*/such/zeig/ruf/trag/leg; kannst/könntest/würdest du
            ich will/möchte/brauche; ^ und/bitte/dann? prüf*/bestell/erinner*/buch/sag/nimm
        """,
        "standing": f"immer/nie/niemals/stets/generell/durchgehend; jede*; {_NOT} .? .? mehr; hör auf; {_DAYS}",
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
        "open": """
            offen/offene/offenes; frage/fragen; idee/ideen; vorschlag/vorschläge; optionen; entwurf; nächste schritte
            offene/ausstehende entscheidung*; entscheidung* offen/vertagt; zu klären/entscheiden/erledigen
            keine entscheidung*
        """,
        "routine": "posteingang; postfach; wetter; nachrichten; aufgaben; routine",
        "generic": f"""
            notiz*; morgen/vormittag/mittag/nachmittag/abend/nacht/früh; morgens/abends; heute; {_DAY}; {_MONTH}
            tag/woche; sonstiges; verschiedenes; allgemein*; zusammenfassung; tages*; protokoll; nachtrag; ergebnis*
            stand; erledigt; wichtig*; aktuell*; aktiv*; laufend*; neu/neue/neues
            der/die/das/und/von/vom/zu/zum/zur/mit/für/im/am/aus/daraus; besprechung; gespräch; runde/*runde; sitzung
            rückblick; gedächtnis; hinweis*; getroffene; uhr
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
    contrasts="ist/hat sind/haben zu/in zum/im",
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
    synonyms={
        **{day + "s": "jeden " + day for day in _WEEKDAYS},
        "jede": "jeden",
        "jedes": "jeden",
        "jeder": "jeden",
        "niemals": "nie",
        "stets": "immer",
        "beim": "bei",
        "vom": "von",
        "geprüft": "prüfen",
        "müssen": "muss",
        "dürfen": "darf",
        "mögen": "mag",
        "gemacht": "machen",
    },
)
