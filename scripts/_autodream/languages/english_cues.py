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
        decided; decision $; made the/a/her/his/my/our final? call/decision; settled on; chose; chosen
        agreed to/on/that/by/upon; ^ all? agreed; signed off on; {BE}/am/we going with; went with; ^ going with
        final answer/call/choice/word; ruled out; off the table; for good $; permanently; verdict
        standardis*/standardiz* on; greenlit; vetoed; made up her/his/my/our/their mind*
        they/we/she/he/i have? resolved $/to; settled it/that; ^ settled/decision ,; unanimous*; ratified
        signed off $/,; all for it; her/his/their/s call $/,; went for the; {BE} the one $/,; ^^ .? .? , yes/no $/,
        {BE} sorted/decided/settled/agreed ,; ^ decided/agreed/decision; made her/his/my/our/their mind* up
        , final/decided/settled/agreed $; she/he/they confirmed $/this/today/it/that
        ^^ ok/okay/right/fine/then? let us use/take/go_with/keep/drop/pick
        ^^ ok/okay/right/fine/then? we will take/go_with/use; decides to; decision is/was/made/taken
        opted for/to/against/out; will/us go with; voted to/for/against; locked in; that {BE} final/settled; landed on
        it was agreed
    """,
    "chosen": f"""
        . it is $; stays/remains on/at/as/with/in/the/put; stays/stay $; will/to stay/remain; switch*/migrat* over? to
        no longer; any_more/anymore; {BE}/am dropping/killing/retiring/keeping/switching/moving/ditching/cancel*
        will_be/gets/get/{BE}/being retired/replaced/dropped/phased/discontinued/scrapped
        ^ dropping/killing/scrapping/ditching/keeping/retiring/adopting/sunsetting
        ^ approved/rejected/final/settled/confirmed $; approved/okayed/accepted/picked .. over/instead/as/for/plan
        turned .? .? down; giving up; wins/won $; we use; {BE} out/dead/history $
        from/as_of/starting next? {MONTH}/term/quarter/month/season/year; replaces; abandoned; scrapped; ditched
        adopted; discontinued; shelved; won/wins in/over/on/because/the_vote; will be at/in/held/called/named/on
        will/shall handle/cover/own/take_over/run/host/go_to/live/carry_on/continue
        {BE} staying/sticking/stopping/quitting/selling/merging/closing; moves/move/moving from .. to
        goes/go/going/rises/increases/raised up? to #; passing on; outcome/upshot/plan is/was/,
        ^ not renewing/doing/going/buying/hiring/pursuing/moving; ^^ . over . ,; turning/turns down
        {BE}/am ending/adopting/renewing/leaving; ^ no . .? this year/season/quarter/term; stay/stays at #; we are not
        ^ so . .? .? then $
        raised/lowered/increased/reduced/cut/capped/extended/shortened .? .? from/to/at #/one/two/three/four/five/six
        end/ends/stop/stops/close/closes after/in/at_the_end/from; will do $; {BE} the new/format/setup/policy/approach
        we/i {BE}/am *ing .. rather/instead/until/from; get/gets archived/retired/renamed/merged/moved/closed
        let us .? cancel/drop/keep/use/stick/switch/stop; {BE} out of .. altogether
        now comes/come/runs/run/costs/sits/happens/opens/closes/ships; ^^ . .? → . .? $; ^ no more *s
        got the job/contract/role/gig; {BE} changing/moving/going over? to .. because/from/for_good
        we/i will take/buy/hire/go_with/stay/stick/keep the/it/with
        hours/price/prices/rate/fee/name/title/format will be; kept/retained for? # days/weeks/months/years
    """,
    "change": f"""
        instead; rather than; moves/move/moving/goes/passes/rises/drops/changes .? .? to/from/into; becomes/become
        will be; we will; we are; approved; accepted; agreed; signed; confirmed; picked; dropped; officially; settled
        from {MONTH}/#/next; starting; stays/stay/remains; in the end; after all; definitely
    """,
    "prefers": f"""
        prefer/prefers/preferred; hates/hate/dislikes/dislike/loathes/detests; can not stand; from now/here/today on*
        in the? future; henceforth; standing rule/instruction/request; house/golden/hard/new rule; favourite/favorite
        do/does not like/want; sick/tired of; would much/far/always/really? rather/sooner
        asked/told/wants me/us .? always/never/not/to_always/to_never/to_stop; without exception; detest/loathe/despises
        make that/it/this the default; can not bear/abide; preference {BE}/for; would rather; ^ going/moving forward
        rule/policy {BE}; no exceptions; under no circumstances; ^ {_AND} remember that/,
    """,
    "rule": f"""
        ^ {_AND} always/never; must/should/will/to/we/and always/never; {BE} always/never {DID}
        always/never {_ACT}; must; no more
        ^ {_AND} do_not/stop/quit/avoid; i/we like/love; fed up
        likes/loves/enjoys/insists/expects/appreciates/values/favours/favors; annoys/irritates/bugs/bothers
        wants .. as/only/first/before/kept/short/every/not/without/to_be/per; forbidden; only if/when/after/with/ever
        ^ no .. after/before/on/in/during/without/unless/until/over/between/ever/at; whenever
        needs/need/requires/require .. ok/okay/approval/sign_off/permission/consent/first
        ask/confirm/check_with .. before/first; without asking; {BE} to be; may not/only
        ^ {_AND} anything/everything/nothing/nobody/no_one .. needs/goes/gets/stays/leaves; banned; mandatory
        ^ if/when .. , {_ACT}/just/say/do_not/never/always; ^ {_AND} keep .. short/brief/under/out/plain/to/in/off
        regardless; should/shall not; would like .. each/every/always
        anything/everything over/under/above/below/involving/that/from
        wants/want me to .. instead/always/first/before/when/whenever/every; goes/go past/through .. before/first
        better as/in/with .. than; happiest; ^ no . $; refuses to; leave .? .? out/alone; ^ no .. , no/just/only
        . only $; never the/on/in/by/to/before/after/more/a/from; asked me/us not; nothing else $; ^ use .. , not
        ask/check/confirm .? .? first $; ^ anything/nothing/nobody/no_one .. without/before/unless/until; throughout $
        would like .. , not/rather/at_the/as/in; not interested in; that is how she/he/they/i
        has/have asked for/that/me/us; ^ . .? please ,; does/do not read/do/take/open/answer/use/trust/eat/drink .. ,
        needs/need .. in_writing/in_advance/notice; should .. first/last/underneath/always/only
        ^ {_ACT} .. on/in/for/with/to every/all/each; lowercase/uppercase/title_case/camelcase/snake_case; , . over . $
        with/for/on every/each .? .? $; by default; off limits; not allowed; every/each time; at all times; call me
        {BE} not a fan; told me not; wants .? .? .? as/in/only/first/kept/short/every/not/without/to_be/per
        ^ {_ACT} .. before *ing/any/every/each
    """,
    "norm": f"""
        always; never; only; wants/want; should; has/have to; unless; at most/least; max/maximum; , not; , no; , never
        not even; even if/when/on/for; and nothing else; ^ {_AND} {_ACT}; please; first $; ever; {DAYS}; every/each
        one . per; asked/told me/us; anything/anyone; not be; sacred
        i/we ask/send/keep/leave/say/use/give/check/tell/hold/flag; whoever/whatever/wherever/however; any; in general
        privately; {BE} fine/ok to/for; and no; everywhere/anywhere; rather; no . .? $; ^ no; goes/go to .. as/on/by
    """,
    "learned": """
        lesson/lessons $; lesson from/is/was/here/learn*/for; learned/learnt; takeaway*; the hard way; turns/turned out
        next time; in hindsight/retrospect; gotcha; pitfall; root cause; bitten; got/did wrong; til; taught us/me
        now know; what works is; note to self; rule of thumb; should not? have *ed/known/done/made/taken/run/read
        the/my/our mistake/trick/catch/culprit was/is; was the/a mistake
    """,
    "insight": f"""
        beware; silently; which/that/this {BE} why/how; otherwise; , or it/they/you/the; realised/realized/discovered
        found out/that; proves/means/tells/frees/guarantees .? nothing; {BE} not enough/worth/reliable/proof; backfire*
        , so .? .? {_ACT}/always/never/do_not; caveat; if/unless/when/once you; beats; ^ without .. ,; does not mean
        you have/need/must/can_not; showed/shows/proved/proves that
        proved/proven useless/wrong/better/unreliable/pointless/to; has/have to be .. or/before/first
        comes/came down to; traced .. to
        ^ *ing .. makes/causes/breaks/means/saves/leads/costs/kills/gets/works/avoids/prevents; twice now
        ^ *ing .. is/was a/the .? mistake/waste/trap; worth the/it/doing/checking
        {DID}/hid/broke/lost/threw .. , so? {_ACT}/build/pull/clear/check/print/export/lock/stage/reserve/ship
        that/which threw/broke/caused/cost/explains; {BE} half/twice/double the; meant *ing
        only shows/stores/keeps/sees/checks/covers/reads
        leaks/drifts/overheats/melts/dies/spoils/cracks/slips .? .? if/when/unless/after/without/above/below; twice ,
        , so .. only/first/before/never/always; can not be added/compared/trusted/undone/mixed/recovered
        ^ if/when/unless .. , assume/expect/treat/pin/restart/retry; underestimate*/overestimate*
        get/gets no/nothing/ignored; go/goes soft/stale/bad/missing/unread/wrong
        would not start/boot/load/open .. , {_ACT}
        loses/drops/strips/ignores/resets/skips/deletes/overwrites/bills/charges/counts .. unless/even/without
        nothing gets *ed; came back within; , not/never again $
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
        {_ROLE}/{_KIN} {BE} dr/mr/mrs/ms/called/named; vegan; new {_ROLE}; ^ our/my/her/his/the? .? {_ROLE} {BE}
        allergic; intoleran*; vegetarian; coeliac; celiac; diabetic; born; birthday {BE}/on/#/,; owns
        lives/live in/at/with/near; speaks; takes/taking/took over; pronouns; time_zone/timezone
        colour_blind/color_blind/colorblind; takes # mg; handles/manages/leads/heads/oversees; {BE} a/an .. and works
        charges #; is/are/s the/our/my/her/his/their/a/an .? .? {_ROLE}; s/my/her/his {_KIN} .? {BE}/lives/has
        works/work at/for/as; reports to; in charge of; responsible for; name {BE}
    """,
    "setup": """
        lives/live on/under/in; runs/run on/at/from/every/nightly/daily; also runs/hosts/serves; listens on
        only speak*/support*/accept*
        is/are stored/kept/located/hosted/backed/managed/served/mounted/configured in/on/at/under/by/up/with/via
    """,
    "work": f"""
        contract/lease/licence/license/warranty/agreement .. runs/ends/expires/renews/until; opening/office hours
        deadline/budget/rent/rate/limit/quota/minimum/threshold/fee/capacity/salary {BE}; reachable
        closed/open/shut/meets/collects/delivers/closes/opens/off .? .? {DAYS}; every {DAY}/week/month/year/other
        notice period; runs/valid until/through/to {MONTH}/#; per month/year/hour; a month/year $
    """,
    "event": """
        leaves/leaving/left/joins/joined the company/team/firm/board/practice; got married/engaged/promoted; retires
        resigned; milestone; worst/biggest/first .? ever/so_far; graduated/graduates; opens in/on
    """,
    "state": f"""
        {BE}; has/have; uses/holds/covers/runs/goes/go/gets/get/comes/does/pays/charges/sits; {MONTH}; our
    """,
    "story": f"was/were/did/{DID}",
    "moment": f"""
        today/tonight/tomorrow/yesterday/tmrw; this/last morning/afternoon/evening/night/time/once/weekend; so_far $
        this week; for now/today/the_moment; currently; later; again $; still; yet
        ^^ two/three/four/five/six/seven/eight/nine/ten/eleven/twelve/both/several have/had/are/were/came/of; ago
        until/by {DAY}/noon/eod; next {DAY}/week; ^^ #; just/earlier *ed; temporar*; overnight; for once; on {DAY} $
        {DAY} $; this month/year $; last week/month; around/by/before/at #/noon/five/six/ten $
        in #/ten/five/twenty/a_few minutes/min; one more; between # and #; {BE} fine/better/ok now; at # $
        since {DAY}/yesterday/{MONTH}/#; no . .? yet; {DAY} between/at
        is/s/am/are feeling/reading/looking/running/having/trying/getting/coming/visiting
        will be slow/late/cold/busy/back/ready/there
    """,
    "status": f"""
        ^^ i/we/also/then? {DID}; all good/green/fine/clear/quiet/ok/set; heartbeat; unread; in progress
        nothing new/to/needs/urgent/much/else_to/from; ✅; back to
        ^ done/ok/fixed/fine/sent/passed/resolved/none/nothing/noted/thanks/thank_you $; to see
        {BE}/was/were/looks/look/now/back up/fine/ok/good/green/healthy/running/done/ready/normal/down $
        waiting/watching/looking/working/checking on/for/into/at; ^ will/need_to/going_to/about_to/remind*; flaky
        no new/errors/alerts/problems/action; wants to know/see/talk/meet/try; was/were *ing; up/down #; ^ . {DID} #
        ^^ none/nothing/n_a; to check/test; ^ no? thanks
        ^^ must/should/need_to/have_to/got_to ring/call/email/ask/remember/chase/buy/book/look/finish; {BE} out of . $/,
        , *ed $; has/have not arrived/moved/replied/come; {BE} with reception/her/him/them $; ^^ can/could you/u
        {BE} off sick; {BE} booked for; {BE} pleased/happy/late/busy/away/on_a_train/on_leave/travelling/traveling
        ^^ calendar/inbox/agenda/schedule ,; ^^ why/what/where/when/how did/is/are/was/do; status page
        needs a second/another
    """,
    "trivia": """
        for lunch/dinner/breakfast; pizza/sandwich*/takeout/sushi/tacos/biscuits/cake; weather; joke*; lol/haha; nap
        chatted; good morning/night; loved/liked the; grumbl*; toast/snack/latte/croissant/ice_cream/dessert
        raining/sunny/snowing; in bed; funny/laughed; take a break; ugh/meh/yay/wow/haha; mondays $
        was surprised/pleased/happy/annoyed/tired; headache; mentioned her/his; the rain/heat/cold/snow
        went for a run/swim/ride; ^^ ugh/meh/wow/lol .? .? hate/love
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
        ^^ if .. would; almost/nearly {_DECIDE}; thinks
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
        ^ {_AND} always/never/do_not/no_more; from now/here/today on*; henceforth; ^ going/moving forward
        ^ in the? future ,? please/always/never/{_ACT}; ^ .? rule/policy ,/is; standing instruction; no exceptions
        under no circumstances
        must not/always/never/only/be/go/get/have/stay/{_ACT}; should/to/me/we always/never; never to; at all times
        off limits; not allowed; ^ no .. after/before/without/unless/ever; without asking
    """,
    "bounded": f"""
        for/until/till the_rest_of? today/tonight/tomorrow/now/the_moment/the_day/{DAY}; this time/once
        for/only/just/until this/next day/week/weekend/morning/afternoon/evening/chat/session/conversation
        today/tonight/this_week only; ^^ today/tonight/this_week ,? always/never/do_not
        ^^ always/never/do_not .. today/tonight/this_week $
    """,
    "soon": f"today/tonight/tomorrow/later/lunch/dinner $; this {DAY}/morning/afternoon/evening/once/one $",
    "confided": """
        between us/ourselves/you_and_me ,/$; off the record; in confidence
        not remember/record/save/store/log/write this/that ,/$/down
    """,
    "me": "i/me/my/we/our/us",
    "you": "your/yourself",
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
