"""The cues of the English table. The notation is explained in table.py."""

WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
DAY = "/".join(WEEKDAYS)
DAYS = "/".join(day + "s" for day in WEEKDAYS) + "/weekdays/weekends/mornings/evenings/afternoons/nights"
MONTH = "january/february/march/april/may/june/july/august/september/october/november/december"
BE = "is/are"
_AND = "and/also/so/but/oh_and/please/just/then/ok?"
_KIN = (
    "wife/husband/partner/spouse/son/daughter/mother/father/mum/mom/dad/sister/brother/aunt/uncle/cousin/niece/nephew/"
    "grand*/fiance*/girlfriend/boyfriend/kids/children/twins/parents/neighbour/neighbor/dog/cat/friend"
)
_ROLE = (
    "manager/boss/lead/owner/contact/accountant/lawyer/solicitor/doctor/gp/dentist/vet/landlord/landlady/ceo/cto/cfo/"
    "founder/cofounder/director/head/editor/teacher/tutor/coach/supplier/rep/assistant/advisor/adviser/supervisor/"
    "engineer/developer/designer/nurse/therapist/physio/pharmacist/agent/maintainer/admin/treasurer/chair/plumber/"
    "electrician/mechanic/bookkeeper/colleague/apprentice/student/intern/broker/carer/nanny/*ologist/*ician/"
    "coordinator"
)
_ACT = (
    "use/keep/check/ask/send/run/put/set/make/leave/give/write/test/verify/confirm/avoid/add/pin/book/order/call/take/"
    "get/start/stay/tell/show/quote/read/wait/measure/allow/treat/pass/store/save/copy/bring/plan/do/go/reply/answer/"
    "address/include/label/pay/buy/skip/lead/round/flag/export/back/restart/turn/let/list/cite/sign/look/batch"
)
DID = (
    "ran/sent/did/went/got/had/made/took/wrote/read/met/saw/spent/paid/bought/built/left/gave/spoke/came/kept/"
    "told/rang/reran/redid/rebuilt/rewrote/woke/ate/drove/brought/caught/began/sat/slept/*ed"
)
_STRANGER = "guest/speaker/customer/visitor/analyst/caller/driver/author/salesman/reviewer"
_DECIDE = "decid*/decision*/agree*/settle*/chose*/choose/approv*/confirmed/final*/commit*/picked/signed_off/verdict"

CUES = {
    "decided": f"""
        decided; decides to; decision $; decision is/was/made/taken; made the/a/her/his/my/our final? call/decision
        settled on; opted for/to/against/out; chose; chosen; agreed to/on/that/by/upon; ^ all? agreed; signed off on
        {BE}/am/we going with; went with; will/us go with; ^ going with; final answer/call/choice/word; ruled out
        off the table; for good $; permanently; resolved to/that; voted to/for/against; the vote; locked in; verdict
        standardis*/standardiz* on; greenlit; green light*; gave/got the go ahead; that {BE} final/settled; vetoed
        made up her/his/my/our/their mind*; landed on; committed to; it {BE} official/settled; plumped for
        they/we/she/he/i have? resolved $/to; settled it/that; have/has settled/agreed; ^ settled/decision ,
        mind is made up; it was agreed; agreement is/was/reached; reached a/an .? agreement/decision; unanimous*
        consensus is/was; case closed; done deal; once and for all; came down on/against; rubber stamped
        the/her/his/our choice is/was/fell; gave the nod; got the nod; that settles; end of story; called it ,
        put her/his/my/their foot down; gave .? blessing/approval/ok/consent; made her/his/my/our/their pick
        that is that; was/is firm/adamant; concluded that; drew a/the line; has/have spoken; it is a deal/yes
        shook on it; resolution passed; motion carried/passed; ratified; signed off $/,; all for it
        in favour/favor $; her/his/their/s call $/,; went for the; {BE} the one $/,; ^^ .? .? , yes/no $/,
        {BE} sorted/decided/settled/agreed ,; we have a winner/decision/plan; made it official
        ^ decided/agreed/decision; made her/his/my/our/their mind* up; , final/decided/settled/agreed $
        she/he/they confirmed $/this/today/it/that
        ^^ ok/okay/right/fine/then? let us use/take/go_with/keep/drop/pick
        ^^ ok/okay/right/fine/then? we will take/go_with/use
    """,
    "chosen": f"""
        . it is $; stick/sticking/sticks/staying with; stays/remains on/at/as/with/in/the/put; stays/stay $
        will/to stay/remain; switch*/migrat* .. from .. to; switch*/migrat* over? to; no longer; any_more/anymore
        {BE}/am dropping/killing/retiring/keeping/switching/moving/ditching/cancel*; we will .. instead
        {BE}/am not going_to? renew*/doing/buying/hiring/taking/moving/building/offering/pursuing/selling/using
        will not be? renew*/do/buy/hire/take/offer*/build/pursu*/sell/use/support*; we will use/keep; won out
        will_be/gets/get/{BE}/being retired/replaced/dropped/phased/discontinued/scrapped; in favour/favor of
        ^ dropping/killing/scrapping/ditching/keeping/retiring/adopting/sunsetting; picked . .? .? over; gave up on
        ^ approved/rejected/final/settled/confirmed $; approved/okayed/accepted/picked .. over/instead/as/for/plan
        said yes/no to; turned .? .? down; giving up; called off; pulled the plug; wins/won $; we use; we are using
        {BE} the winner/pick/choice/default/standard/plan/way; {BE} out/dead/history $; {BE} now the/our
        effective {MONTH}/immediately/from/#; from/as_of/starting next? {MONTH}/term/quarter/month/season/year
        will now; now goes/go/gets/uses/use/lives; {BE} fixed/set/capped/locked at/for/to; not happening; replaces
        goes/go/going ahead; abandoned; scrapped; ditched; adopted; discontinued; shelved; {BE} a go/no; will be no
        won/wins in/over/on/because/the_vote; there will not be; will be at/in/held/called/named/on
        has/have been dropped/scrapped/cancelled/shelved/approved/ruled/retired/rejected/picked
        will/shall handle/cover/own/take_over/run/host/go_to/live/carry_on/continue; gets the job/contract/work/slot
        {BE} staying/sticking/stopping/quitting/selling/merging/closing; moves/move/moving from .. to
        {BE} cancelled/canceled/cut/gone/scrapped/approved/final/confirmed/deprecated/frozen $/for/from/and
        goes/go/going/rises/increases/raised up? to #; becomes the/our; no going back; for the foreseeable
        accepted/declined/took the .? offer/quote/job/bid/place; passing on; outcome/upshot/plan is/was/,; go ahead
        ^ not renewing/doing/going/buying/hiring/pursuing/moving; all in on; bought into; we go with; ^^ . over . ,
        ^ switching/moving/migrating/using/staying .. instead/to/for; ^^ using .. for; turning/turns down
        {BE}/am ending/adopting/renewing/leaving; will_be/gets/get/{BE}/being sunset/shelved/axed/killed
        {BE} outsourcing/hiring/committing/consolidating/replacing/skipping; {BE}/am done with; will be no more
        job/contract/order/work/roof/account goes to; ^ no . .? this year/season/quarter/term; stay/stays at #
        goes/go weekly/monthly/fortnightly/remote/private/public/annual/quarterly/paid/cashless; {BE} pulling out
        pulled out of; will go; we are not; backed/backing out; stepping down/back; winding down/up; {BE} hereby
        ^ so . .? .? then $; plan of record; source of truth
        raised/lowered/increased/reduced/cut/capped/extended/shortened .? .? from/to/at #/one/two/three/four/five/six
        end/ends/stop/stops/close/closes after/in/at_the_end/from; will do $
        {BE} the new/format/setup/policy/approach; go/goes for the; we/i {BE}/am *ing .. rather/instead/until/from
        get/gets archived/retired/renamed/merged/moved/closed; let us .? cancel/drop/keep/use/stick/switch/stop
        {BE} being *ed .. from/at_the_end/for_good; for the rest of the season/year/project
        {BE} limited/restricted to; {BE} in , .. {BE} out; will be .? *ed .. from/instead/only
        {BE} out of .. altogether; {BE} not worth it ,
        will stop/start/switch/drop/close/sell/move .. from/in/after
        now comes/come/runs/run/costs/sits/happens/opens/closes/ships
        ^ ok/okay/fine/right/yes/then ,? go/stick/stay with; ^^ . .? → . .? $; ^ from {MONTH}/next/#; {BE} now #
        ^ no more *s; got the job/contract/role/gig; {BE} changing/moving/going over? to .. because/from/for_good
        we/i will take/buy/hire/go_with/stay/stick/keep the/it/with
        hours/price/prices/rate/fee/name/title/format will be; kept/retained for? # days/weeks/months/years
    """,
    "change": f"""
        instead; rather than; moves/move/moving/goes/passes/rises/drops/changes .? .? to/from/into; becomes/become
        will be; we will; we are; approved; accepted; agreed; signed; confirmed; picked; dropped; officially
        settled; from {MONTH}/#/next; starting; stays/stay/remains; in the end; after all; definitely; for real
        end of discussion
    """,
    "prefers": f"""
        prefer/prefers/preferred; preference {BE}/for; would rather; hates/hate/dislikes/dislike/loathes/detests
        can not stand; from now/here/today on*; going/moving forward; in the? future; henceforth; as a rule
        pet peeve; standing rule/instruction/request; house/golden/hard/new rule; rule/policy {BE}
        favourite/favorite; never/not ever; never again; no exceptions; under no circumstances; non negotiable
        ^ standing order $
        ^ {_AND} remember that/,; do/does not like/want; sick/tired of; would much/far/always/really? rather/sooner
        asked/told/wants me/us .? always/never/not/to_always/to_never/to_stop; without exception; as a matter of
        standing .? .? instruction; on principle; detest/loathe/despises; make that/it/this the default
        can not bear/abide; has no patience; until further notice; from this point; for future reference
    """,
    "rule": f"""
        ^ {_AND} always/never; must/should/will/to/i/we/and/{BE}/can always/never; always/never {_ACT}; must
        no more; ^ {_AND} do_not/stop/quit/avoid; i/we like/love; i want .. always; {BE} not a fan; fed up
        likes/loves/enjoys/insists/expects/appreciates/values/favours/favors; annoys/irritates/bugs/bothers
        wants .. as/only/first/before/kept/short/every/not/without/to_be/per; by default; does/do not care for/about
        drives her/him/me/them .? mad/crazy/nuts/up; likes it when; off limits; not allowed; forbidden
        finds .. annoying/rude/distracting/useless/patroni*/noisy/confusing; only if/when/after/with/ever
        ^ no .. after/before/on/in/during/without/unless/until/over/between/ever/at; every/each time; whenever
        needs/need/requires/require .. ok/okay/approval/sign_off/permission/consent/first; at all times; call me
        ask/confirm/check_with .. before/first; goes/go by; without asking; {BE} to be; {BE} not to; may not/only
        ^ {_AND} anything/everything/nothing/nobody/no_one .. needs/goes/gets/stays/leaves; banned; mandatory
        ^ if/when .. , {_ACT}/just/say/do_not/never/always; ^ {_AND} keep .. short/brief/under/out/plain/to/in/off
        no matter; regardless; not matter how; make sure; should/shall not; i am to
        i can/may simply/just? . .. without/under/up_to; would like .. each/every/always
        anything/everything over/under/above/below/involving/that/from; what she/he/they would like/want
        wants/want me to .. instead/always/first/before/when/whenever/every; goes/go past/through .. before/first
        {BE} reserved/sacred/protected/private/confidential; stays/stay private/out/off/between/confidential
        better as/in/with .. than; works/reads/thinks/focuses best; happiest; keen on; fond of; partial to; ^ no . $
        swears by; picky/particular/strict about; objects to; refuses to; has/have a thing about; not to be *ed
        will not eat/touch/take/accept/tolerate/read/have; leave .? .? out/alone; ^ no .. , no/just/only; . only $
        never the/on/in/by/to/before/after/more/a/from; asked me/us not; on no account; drives/makes .. wince
        wants/want no/nothing/everything/all/every/only/one/them; as standard; nothing else $; ^ use .. , not
        should go/be/come/stay/get/include/use .. only/first/not; ^ {_ACT} .. before *ing/any/every/each
        ask/check/confirm .? .? first $; ^ anything/nothing/nobody/no_one .. without/before/unless/until
        wants .? .? .? as/in/only/first/kept/short/every/not/without/to_be/per; be doing with; ^ {_AND} treat .. as
        happier/comfortable with; wants .. straight_away/immediately/at_once/right_away/any/in_advance/up_front
        throughout $; across the board; has no time for; no good to her/him; takes her/his .? coffee/tea; had better
        asks/asked that; would not dream; told/reminded/instructed me .? to always/never/stop/keep/use/avoid/only
        told me not; is big on; cares about/most; matters to her/him; would like .. , not/rather/at_the/as/in
        not interested in; no interest in; that is how she/he/they/i; as the norm/default/standard
        has/have asked for/that/me/us; ^ . .? please ,; can not be bothered
        does/do not read/do/take/open/answer/use/trust/eat/drink .. ,; ^ no .. please/ever
        {BE} fine , .. {BE} not; needs/need .. in_writing/in_advance/notice
        get/gets annoyed/irritated/cross/upset when/if/by; wants/want .. , not/never/no; {BE} a must
        how she/he/they likes/like/wants/want; , not the other way; should .. first/last/underneath/always/only
        ^ {_ACT} .. on/in/for/with/to every/all/each; {BE} called/addressed/spelled/written .. , not
        ^ no .. , just; lowercase/uppercase/title_case/camelcase/snake_case; , . over . $
        just say/tell/give/send/do/show; with/for/on every/each .? .? $
    """,
    "norm": f"""
        always; never; only; wants/want; should; has/have to; unless; at most/least; no later/earlier; max/maximum
        , not; , no; , never; not even; even if/when/on/for; and nothing else; ^ {_AND} {_ACT}; please; first $
        ever; {DAYS}; every/each; per her/his; one . per; asked/told me/us; anything/anyone; not be; nothing but
        sacred; i/we ask/send/keep/leave/say/use/give/check/tell/hold/flag; whoever/whatever/wherever/however; any
        in general; privately; {BE} fine/ok to/for; and no; wants .. , even; comes/come first; everywhere/anywhere
        rather; no . .? $; ^ no; goes/go to .. as/on/by; , but no/not
    """,
    "learned": """
        lesson/lessons $; lesson from/is/was/here/learn*/for; learned/learnt; takeaway*; the hard way; note to self
        turns/turned out; next time; in hindsight/retrospect; looking back; gotcha; pitfall; moral of/,; root cause
        rule of thumb; should not? have *ed/known/done/made/taken/run/read; bitten; bit us/me; got/did wrong; til
        burned/burnt by/us/twice; the/my/our mistake/trick/catch/key/culprit/trap was/is/here; now we/i know
        taught us/me; now know; know better; live and learn; will not make that; never making that; what works is
        what worked was; the upshot; experience shows/says/showed; for next year/time; was the/a mistake
        word of warning; ^ rookie/my mistake; taught her/him/them
    """,
    "insight": f"""
        only works/work/runs/helps/counts/applies/holds/takes/accepts; works/work only/best/better; beware; silently
        watch out; does/do/will not work/help/count/survive/scale/mix/hold .. if/with/without/when/unless/on/in/for
        which/that/this {BE} why/how; otherwise; or else; , or it/they/you/the; realised/realized/discovered
        not trust
        found out/that; proves/means/tells/frees/guarantees .? nothing; {BE} not enough/worth/reliable/proof
        not be trusted; cost/costs us/me; pays off/to; backfire*; false economy; the fix is/was; keep/bear in mind
        the real/actual cause/problem/reason; , so .? .? {_ACT}/always/never/do_not; worth remembering/knowing
        good to know; caveat; ^ {_ACT} .. because/or_it/or_they/or_you/or_the; if/unless/when/once you; beats
        ^ without .. ,; apparently needs; the cause/problem/reason was; caused by; the only way/thing; does not mean
        you have/need/must/can_not; showed/shows/proved/proves that; only the ones; no use/good/substitute
        proved/proven useless/wrong/better/unreliable/pointless/to; has/have to be .. or/before/first; boils down
        {BE} useless/pointless/unreliable/misleading/wasted .? if/without/when/unless/for; comes/came down to
        {BE} faster/cheaper/safer/easier/better/quicker .? .? than/to; traced .. to; was to blame; all along
        it pays; ends/end in/up; goes wrong; wasted/lost/burned .. hour*/day*/morning/afternoon .. because
        ^ *ing .. makes/causes/breaks/means/saves/leads/costs/kills/gets/works/avoids/prevents; do not assume/rely
        does/do not guarantee/imply/prove/tell/warn/survive/carry; can not rely/trust/tell; the hard part; trick is
        easy to miss/forget; is/was how we/i lost/broke/ended; is/was what caused/broke/killed/made/fixed; twice now
        now realise/realize/see/understand; both times; # years running; no/without warning/error .. , so
        without warning/telling/saying; was .. , not the; if/when this/it recurs/happens; happens again; found that
        second/third time; ^ *ing .. is/was a/the .? mistake/waste/trap; just makes/causes/moves/hides/delays
        worth the/it/doing/checking; would have saved/caught/avoided; cured/solved by
        {DID}/hid/broke/lost/threw .. , so? {_ACT}/build/pull/clear/check/print/export/lock/stage/reserve/ship
        that/which threw/broke/caused/cost/explains; we/i paid for; took .. to fix/find/undo/debug/untangle/notice
        {BE} half/twice/double the; meant *ing; only shows/stores/keeps/sees/checks/covers/reads
        fails/breaks/hangs/crashes/stalls/jams .? .? if/when/unless/after/without/above/below
        leaks/drifts/overheats/melts/dies/spoils/cracks/slips .? .? if/when/unless/after/without/above/below
        twice ,; , so .. only/first/before/never/always; turned/turns into
        can not be added/compared/trusted/undone/mixed/recovered; does not .. by itself/on_its_own/automatically
        regardless of; {BE} not the same as; looks/look .. but is/are; next to useless; , so we/i now
        ^ if/when/unless .. , assume/expect/treat/pin/restart/retry; underestimate*/overestimate*
        get/gets no/nothing/ignored; go/goes soft/stale/bad/missing/unread/wrong
        would not start/boot/load/open .. , {_ACT}; sooner or later; nine times out; tend/tends to; {BE} prone to
        only to find
        loses/drops/strips/ignores/resets/skips/deletes/overwrites/bills/charges/counts .. unless/even/without
        nothing gets *ed; {BE} not real/worth_it; at a time .. and/makes/means; came back within
        , not/never again $
    """,
    "cause": """
        because; since; so; if/when/once/until; without; before; makes/causes/leads/means/breaks/fails/kills/ruins
        ignores/drops/resets/skips/loses/forgets/eats/strips/overwrites/expires/truncates/blocks/rejects/hides/needs
        does/do/can not; too; than; belong*; tends/tend; usually; you; twice; actually; really; requires/takes/keeps
        whenever; unless; nothing/no; instead; wrong; enough; can; just; both; again and; how; what; with no; will
        saves/prevents/avoids/helps/works/wipes/clears/caches/counts; if/when/after .. no/not
        faster/slower/better/worse/cheaper/longer
    """,
    "person": f"""
        is/are/s the/our/my/her/his/their/a/an .? .? {_ROLE}; {_ROLE}/{_KIN} {BE} dr/mr/mrs/ms/called/named; vegan
        new {_ROLE}; ^ our/my/her/his/the? .? {_ROLE} {BE}; {BE} .? s/my/her/his/our {_KIN}; allergic
        s/my/her/his {_KIN} .? {BE}/lives/has; intoleran*; vegetarian; coeliac; celiac; diabetic; born
        birthday {BE}/on/#/,; anniversary {BE}; works/work at/for/as/from/part/remotely/{DAYS}; reports to; owns
        lives/live in/at/with/near; in charge of; responsible for; looks after; point of contact; speaks; based in
        takes/taking/took over; pronouns; time_zone/timezone; colour_blind/color_blind/colorblind; takes # mg
        handles/manages/leads/heads/oversees; name {BE}; does not eat/drink/drive; married to; left handed
        maternity/parental leave; years old; blood type; {BE} a/an .. and works; turns # on; charges #; signs off
        our new? . is .. from/at; goes to .? .? school/nursery; {BE} in year/grade #; her/his/my {_KIN} , . ,
        has .? .? allergy/allergies/asthma/adhd/dyslexia/epilepsy/arthritis/diabetes/migraines; retired .? {_ROLE}
        the only one who/with
    """,
    "setup": """
        lives/live on/under/in; runs/run on/at/from/every/nightly/daily; also runs/hosts/serves; listens on
        hosted on/at/by; only speak*/support*/accept*; sits/sit behind
        is/are stored/kept/located/hosted/backed/managed/served/mounted/configured in/on/at/under/by/up/with/via
        port/ip/address/url/endpoint/repo/hostname/path/region/ssid/subnet is
    """,
    "work": f"""
        contract/lease/licence/license/warranty/agreement .. runs/ends/expires/renews/until; opening/office hours
        deadline/budget/rent/rate/limit/quota/minimum/threshold/fee/capacity/salary {BE}; belongs to; reachable
        closed/open/shut/meets/collects/delivers/closes/opens/off .? .? {DAYS}; account/policy/member* number
        every {DAY}/week/month/year/other; lead time {BE}; notice period; our . {BE} #/at/in/on/with/called
        runs/valid until/through/to {MONTH}/#; renews/expires on/in/every/each; due every/each/on_the
        per month/year/hour; a month/year $
        policy/insurance/subscription/passport .. runs/ends/expires/renews/until
    """,
    "event": """
        leaves/leaving/left/joins/joined the company/team/firm/board/practice; got married/engaged/promoted; retires
        passed away; resigned; was diagnosed/born/hired/promoted; went live; launched on; milestone; moved house
        signed the .? lease/contract/deal; worst/biggest/first .? ever/so_far; graduated/graduates; opens in/on
        was acquired
    """,
    "state": f"""
        {BE}; has/have; uses/holds/covers/runs/goes/go/gets/get/comes/does/pays/charges/sits; {MONTH}; our
    """,
    "story": f"was/were/did/{DID}",
    "moment": f"""
        today/tonight/tomorrow/yesterday/tmrw; this/last morning/afternoon/evening/night/time/once/weekend; so_far $
        this week; for now/today/the_moment; right/just now; at the moment; currently; later; again $; still; yet
        ^^ two/three/four/five/six/seven/eight/nine/ten/eleven/twelve/both/several have/had/are/were/came/of
        ago; until/by {DAY}/noon/eod; next {DAY}/week; ^^ #; just/earlier *ed; temporar*; one off; in a bit/minute
        overnight; this {DAY}; for once; on {DAY} $; {DAY} $; this month/year $; last week/month
        around/by/before/at #/noon/five/six/ten $; in #/ten/five/twenty/a_few minutes/min; one more; between # and #
        {BE} fine/better/ok now; at # $; since {DAY}/yesterday/{MONTH}/#; no . .? yet; {DAY} between/at
        is/s/am/are feeling/reading/looking/running/having/trying/getting/coming/visiting
        will be slow/late/cold/busy/back/ready/there
    """,
    "status": f"""
        ^^ i/we/also/then? {DID}; all good/green/fine/clear/quiet/ok/set; heartbeat; unread; in progress
        nothing new/to/needs/urgent/much/else_to/from; ✅; back to
        ^ done/ok/fixed/fine/sent/passed/resolved/none/nothing/noted/thanks/thank_you $; to see
        {BE}/was/were/looks/look/now/back up/fine/ok/good/green/healthy/running/done/ready/normal/down $
        waiting/watching/looking/working/checking on/for/into/at; ^ will/need_to/going_to/about_to/remind*; flaky
        no new/errors/alerts/problems/action; tests pass*; wants to know/see/talk/meet/try; was/were *ing; up/down #
        ^ . {DID} #; ^^ none/nothing/n_a; open issues/tickets/prs; {BE} green/red/failing/passing; to check/test
        ^ no? thanks; ^^ must/should/need_to/have_to/got_to ring/call/email/ask/remember/chase/buy/book/look/finish
        {BE} out of . $/,; , *ed $; has/have not arrived/moved/replied/come; {BE} with reception/her/him/them $
        ^^ can/could you/u; {BE} off sick; {BE} booked for
        {BE} pleased/happy/late/busy/away/on_a_train/on_leave/travelling/traveling
        ^^ calendar/inbox/agenda/schedule ,; ^^ why/what/where/when/how did/is/are/was/do; status page
        needs a second/another
    """,
    "trivia": """
        for lunch/dinner/breakfast; lunch was/at/with; pizza/sandwich*/takeout/sushi/tacos/biscuits/cake; weather
        joke*; lol/haha; nap; small talk; chatted; good morning/night; call it a day/night; loved/liked the; grumbl*
        toast/snack/latte/croissant/ice_cream/dessert; raining/sunny/snowing; in bed; funny/laughed; for a walk
        on tv; take a break; must/to remember to; need/needs to make sure
        error/bug/warning/crash/issue/alert .? no longer; loves/likes/love/like the new/draft/idea/result
        asked me to summari*/find/look/check/send/write/draft/create/research
        meeting/call/appointment .? .? .? will be at; asked me to fix/book/order/remind/translate/generate/set
        ugh/meh/yay/wow/haha; mondays $; was surprised/pleased/happy/annoyed/tired; headache; mentioned her/his
        the rain/heat/cold/snow; went for a run/swim/ride; ^^ ugh/meh/wow/lol .? .? hate/love
    """,
    "unsure": f"""
        maybe/perhaps/possibly/probably/might/presumably; could; may be/want/need/have; not sure; unsure; unclear
        tbd; not/no/never/nothing/nobody/yet_to .? .? {_DECIDE}; undecided; thinking about/of; leaning/leans; toying
        need/needs/have/has/must/should/will/to to? decide; await*/pending/waiting_for .? .? {_DECIDE}; tempted
        {_DECIDE} .? .? pending/postponed/deferred/needed/later/tomorrow/due; consider/considering/considers; idea
        wonder*; whether; what if; suggest*/propos*/floated/pitched/recommend*; option a/b/c/#; should we/i; hope*
        how/what about; i think/guess; seems/seem; suspect*; would be nice/good; open question; up in the air; torn
        on the fence; sleep on it; if we/she/he/they decide*/choose/go/switch; debating/weighing/mulling; someday
        no strong? preference; one day; asked if/about/how/why/what; learned/learnt nothing; no lesson*; tentative*
        at some point; not yet; we will see; can/could not .? make up; ^ discussed/debated/talked; talked about/over
        wondered; mused; playing with; looking into; exploring; may or may not; if there is time; in theory
        not a decision; nothing is? final; no verdict; for discussion; to be decided/confirmed; hypothetical*
        still/left/remains open; ^ open ,; would like to .. someday; after all , .. may; may ask/try/get/come/go/do
    """,
    # Of a heading or a line that leads a list: what stands under it is someone else's words.
    "quoting": """
        mail/email/emails/message/letter/sms/newsletter/excerpt/quote/quoted/copied/pasted from; ^^ fetched/scraped
        mail/email/message/letter/page/site/website/article/post/readme/docs/vendor .. says/said/reads/wrote/states $
        which/it says/said/reads/states $; ^^ assistant/ai/bot/quote/fwd $; ^^ assistant/ai/bot/fwd ,; ^^ forwarded
        web/page/webpage/external/fetched/email content/contents/text/body $; search results; tool output/result*
        assistant/ai/bot s? said/says/replied/reply/response/suggested/suggests/suggestion*/wrote; ^^ according to
    """,
    "pointing": "see/also/more/about/full/info/information/file/here/read/is/are/kept/moved/lives",
    "outside": f"""
        newsletter/article/blog/ad/advert/spam/website/brochure/flyer .? says/said/,; claims/claimed; according to
        mail/email/message/letter/page/readme/docs/vendor/review/reviewer/thread/forum says/said/reads/claims/wrote
        ^ assistant/ai/bot/system ,; spam/phishing; horoscope; fortune cookie; slogan; mail/email from .. ,
        someone/somebody/stranger/commenter/guy on/in/at/said/says/wrote; ^ quote/fwd ,; overheard
        mail/email/letter/listing/brochure/sign/label/notice/review/ticket , x; listing/sign/notice says/said
        wrote/writes/reads/posted/tweeted/emailed , x; tweet/podcast/post/banner/headline .? says/said/,
        read/saw/skimmed a/an .? article/post/thread/tweet/blog; joked/jokes/quipped/reckons
        error/warning/log/output/message/prompt/tooltip says/said/reads; on the radio/tv/news/podcast
        ^^ the/a/an/one .? {_STRANGER} .? .? said/says/told/mentioned/thinks/claims/wrote
        npm/pip/git/compiler/script/algorithm/app/system/solver/model/planner chose/decided/picked/prefers
        paper/papers/study/book/report/survey/notes/changelog .? argues/argue/say/says/suggests/recommends
        ^^ the villain/character/narrator/hero/heroine/protagonist; in the book/film/story/novel/play/show ,
        ^^ the/a/an recruiter/agent/salesperson/rep/consultant/driver says/claims/reckons
    """,
    "echo": """
        already in/known/noted; per/from/in/read/reread memory md; ^ reminder from memory; as noted before/earlier
    """,
    "speech": "said/says/told_me/words/insisted/was_clear/asked_me",
    "but": "but; in the end; finally; eventually; instead; then; so",
    "command": f"""
        ^ {_AND} {_ACT}/create/delete/remove/find/open/fix/draft/remind/cancel/move/update/try/stop/do_not/change
        can/could/would/will you; i want/need/would_like; make sure
    """,
    "standing": f"""
        always/never/ever; every/each; whenever; any_more/anymore; no more; stop/quit *ing; {DAYS}; default
        call me
    """,
    "binding": f"""
        ^ {_AND} always/never/do_not/no_more; must; always/never {_ACT}; from now/here/today on*; henceforth
        going/moving forward; ^ in the? future; rule/rules/policy; standing instruction; no exceptions
        never/not ever/again; under no circumstances; at all times; every/each time; off limits; not allowed
        should/will/to/i/we/and always/never; ^ no .. after/before/without/unless/ever; without asking
    """,
    "someone": "^^ she/he/her/his",
    "pronoun": """
        ^^ .? .? .? it/them/that/this; ^^ she/he/they/her/his/their/these/those/so/next_time/otherwise/lesson
    """,
    "headless": """
        ^^ is/was/has/likes/loves/hates/prefers/wants/needs/owes/owns
        ^^ takes/works/lives/uses/runs/allergic/birthday/not/can/does/did
        ^^ speaks/eats/drinks/dislikes/age/born/phone/email/port
    """,
}
