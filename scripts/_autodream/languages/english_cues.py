"""The cues of the English table. The notation is explained in table.py."""

WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
DAY = "/".join(WEEKDAYS)
DAYS = "/".join(day + "s" for day in WEEKDAYS) + "/weekdays/weekends/mornings/evenings/afternoons/nights"
MONTH = "january/february/march/april/may/june/july/august/september/october/november/december"
BE = "is/are"
_AND = "and/also/so/but/oh_and/please/just/then/ok/and_please/so_please?"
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
    "ran/sent/did/went/got/had/made/took/wrote/written/met/saw/spent/paid/bought/built/left/gave/spoke/came/kept/"
    "told/rang/reran/rebuilt/rewrote/woke/ate/drove/brought/caught/began/sat/slept/lost/broke/fell/found/sold/said/*ed"
)
_SAY = "says/said/told/tells/thinks/claims/reckons/swears/argues/concludes/wrote"
_CHANGE = (
    "mov*/switch*/chang*/drop/dropp*/stay*/keep*/stick*/clos*/sell*/cancel*/retir*/replac*/renew*/quit*/stop*/hir*/cut*"
)
_DECIDE = "decid*/decision*/agreed/settle*/chose*/choos*/approved/confirmed/final*/commit*/picked/signed_off/verdict"

CUES = {
    "decided": f"""
        agreed with . that .? .? {BE}/will
        decided; decision $; made the/a/her/his/my/our final? call/decision; settled on; chose; chosen; we agreed that
        agreed to/on/by/upon; ^ all? agreed $; signed off $/on/by; {BE}/am/we going with; went with; ^ going with
        final answer/call/choice/word; ruled out; off the table; for good $; permanently; opted for/to/against/out
        standardis*/standardiz* on; greenlit; vetoed; made up? her/his/my/our/their mind*; settled it/that; unanimous*
        her/his/their/s call $; {BE} sorted/decided/settled/agreed/final/locked $/at/in; , final $; decides to; voted
        ^ decided/settled/decision/verdict; decision is/was/made/taken; will/us go with; locked in; landed on
        it was agreed
    """,
    "chosen": f"""
        ^ .? . it is $; stay/stays/remains $/on/at/as/with/in/put; switch*/migrat* over? to
        ^ approved/rejected/confirmed $
        {BE}/am/s/^ not? dropping/killing/retiring/keeping/switching/moving/cancelling/staying/sticking/stopping
        {BE}/am not? quitting/selling/closing/ending/adopting/renewing/leaving/hiring/changing/replacing/taking_on
        be/gets/get/{BE}/being retired/replaced/dropped/phased/discontinued/scrapped/cut/withdrawn/archived/abandoned
        turned/turning .? .? down; giving up; wins/won $; we use; ^ .? .? . {BE} out/dead $; {BE}/am done/finished with
        {BE} the one $; scrapped/ditched/adopted/shelved; went for the; picked .. over/instead/as/for; we {BE}/will not
        let us .? {_ACT}/{_CHANGE}; ^ not *ing; we will; we are *ing; moves/goes/going/rises/raised up? to #; ^ no more
        ^^ .? .? , yes/no $
    """,
    "change": f"""
        {_CHANGE}; becom*; will; approved/accepted/agreed/signed/confirmed/picked/settled/declined/ended/official*/final
        after all; in the end; {BE} now; goes/go/going/passes .? to/into/up; raised/lowered/capp*/extended/reduced
    """,
    "prefers": f"""
        prefer/prefers/preferred; hates/dislikes/dislike/loathes/detests; can not stand/bear/abide; in/for the? future
        from now/here/today on*; henceforth; standing rule/instruction/request; do/does not like/want; sick/tired of
        house/golden/hard/new/general/his/her rule; would much/far/always/really? rather/sooner; favourite/favorite
        asked/told/wants me/us .? always/never/not/to_always/to_never/to_stop; without exception; going/moving forward
        make that/it/this the default; preference {BE}/for; rule/policy {BE}; no exceptions; under no circumstances
        ^ {_AND} remember that/,; i hate it/them when/on/in
    """,
    "rule": f"""
        ^ {_AND} always/never; must/should/will/to/we/and always/never; {BE} always/never {DID}; always/never {_ACT}
        ^ {_AND} do_not/stop/quit/avoid; i/we like/love/want; likes/loves/enjoys/insists/expects/values/cares
        wants .. as/in/only/first/before/kept/every/not/without/to_be/per/*ed; wants me/us/*s; off limits; not allowed
        annoys/irritates/bugs/bothers; forbidden/banned/mandatory; by default; at all times; without asking
        ^ no .. after/before/on/in/during/without/unless/over/ever; ask/confirm/check_with .. before/first; . only $
        ^ if/when/whenever .. , {_ACT}/just/say/do_not/never/always; ^ {_AND} keep; call me; would like; ^ . .? please ,
        she/he/i/we do/does/will not; has/have asked for/that/me/us; {BE} not? to be/get
    """,
    "learned": """
        lesson/lessons $; lesson from/is/was/here/learn*/for; learned/learnt; takeaway*; the hard/expensive way; gotcha
        next time; turns/turned out; in hindsight/retrospect; pitfall; root cause; bitten; got/did wrong; til; now know
        taught me/us/her/him; what works; note to self; rule of thumb; was the/a mistake
        should not? have *ed/known/done/made/taken/run/read; the/my/our mistake/trick/catch/culprit/cause was/is
    """,
    "insight": f"""
        beware; silently; which/that/this {BE} why/how; , or it/they/you/the; realised/realized/discovered/noticed
        that works; found/figured/worked it? out/that; proves/means/does/frees .? nothing; caveat; beats; does not mean
        {BE} not enough/worth/reliable/proof; so .? .? {_ACT}/always/never/do_not; showed/shows/proved/proves that
        have found; {BE}/was what; you have/need/must/can_not; traced .. to; cost/costs me/us/her/him; would have
        never again; the fix/way/trick is
    """,
    "cause": """
        because/since; , so/as; so the/a/it/i/we/they/that; , or; which; too; tends/tend
        makes/causes/means/breaks/fails/ignores/resets/loses/takes/saves/prevents/avoids/helps/works/stops/costs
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
    "onward": f"""
        from/as_of/starting/after/end_of next/this/the? #? {MONTH}/term/quarter/month/season/year/spring/summer/autumn
        no longer; any_more/anymore; altogether; permanent; from now/here; for the whole/rest; more years; {MONTH} #
        in/on #? {MONTH}
    """,
    "general": f"""
        always/never/ever; every/each/any/anything/anyone/everything/everyone/everywhere/throughout; {DAYS}; per
        for/on/in all; whenever/whatever/whoever/however/regardless; even if/when/on/for/with/the/a; in general
        generally/usually/default; ^ nothing/nobody/no_one *s; when/if/unless/before/once you; no matter; stop/quit *ing
        all my/our/her/his/new
    """,
    "duty": f"""
        must/should/shall/wants; has/have/needs/need .? to; needs/requires; may not/only; can not; belong*; worth
        ^ {_AND} {_ACT}
    """,
    "limit": """
        only; at most/least; max/maximum/minimum; first $; over/under/above/below/within/beyond #; ahead/beforehand
    """,
    "condition": "if/when/unless/once/without/before/until/otherwise/whose",
    "contrast": "instead; rather than; than; ,/and/but not/never/no; do/does/is/are/will not; twice/half/double",
    "generic": f"""
        ^^ . .? *s go/get/are/stay/need/come/do/must/should/take/have; ^^ *s .; ^^ a/an .. {BE}/*s; ^^ *ing
        ^ {_AND} {_ACT}/do_not/no me/my/your? .? *s; for me; half/most the/of
    """,
    "present": f"""
        *s {DID} .? .? .? .? {BE}/get/go/must/should/need; have found; this year/season/term
        *ed for/in/as/by .? , not
        {BE}/am/be/being/get/gets/stay/stays not/never/always/only/*ly? {DID}; a/an/the/any/every/of/in/for/with {DID}
        like/likes/want/wants/keep/needs .? .? .? {DID}; ^^ *ed *s must/should/are/go/get/need/stay
    """,
    "ongoing": f"{BE}/am/s still/just/now? *ing; i will/shall/am/need/have_to; ^ need/needs to; plans to",
    "instance": f"""
        this/these .; that/the_first/the_other/the . one $; the next few/ten; for once
        ^ {_AND} {_ACT} it/them/that .? $
    """,
    "remark": """
        ^ so/and/but? that/it/this/those is/are/s/was/sounds/makes/really/must/feels/does/would; i can see/imagine
        you know; ^^ yes/yeah/thanks/thank/hi/hello/well/exactly/absolutely/okay; speaking of; reminds me; how .. $
        really/definitely/truly/pretty/quite/very/such/honestly; interesting/fascinating/amazing/great/wonderful/nice
    """,
    "noted": """
        ^^ understood/noted/got_it/saved/will_do; i will always/never/keep/use/remember; from now/here; going forward
    """,
    "deed": f"^^ i have? {DID}/chose",
    "joint": "so/because/but/since/which/whose/unless/until/and_then/and_we/and_i",
    "story": f"was/were/did/been/{DID}",
    "moment": f"""
        today/tonight/tomorrow/yesterday/tmrw; this/last morning/afternoon/evening/night/week/weekend; so far; overnight
        for now/the_moment; right now; currently; later; again $; still; yet; ago; just/earlier *ed; temporar*
        until/till/by/next/since/on/for/this {DAY}/noon/eod; next week; {DAY} $; in/for .? .? minutes/min; one more
        around/by/at/till/until #/noon/two/three/four/five/six/ten $; lunch/lunchtime/dinner/supper/breakfast
    """,
    "status": f"""
        ^^ two/three/four/five/six/seven/eight/nine/ten/eleven/twelve/both/several .? have/had/are/were/of; {BE} left $
        ^^ i/we/also/then? {DID}; ^^ read; all good/green/fine/clear/quiet/ok/set; heartbeat; unread; in progress; ✅
        back to; ^^ #; nothing new/to/needs/urgent/much/else_to/from; to see
        ^ done/ok/fixed/fine/sent/passed/resolved/none/nothing $; , *ed $
        {BE}/was/were/looks/look/now/back up/fine/ok/good/green/healthy/running/done/ready/normal/down $
        waiting/watching/looking/working/checking on/for/into/at; ^ will/need_to/going_to/about_to/remind*/todo
        no new/errors/alerts/problems/action; wants to know/see/talk/meet/try; up/down #; ^^ none/n_a; has/have not *ed
        must/should/need_to/have_to/got_to ring/call/email/remember/chase/reply/finish
    """,
    "trivia": """
        for lunch/dinner/breakfast/supper; weather/raining/sunny/snowing; joke*/lol/haha/ugh/meh/yay/wow/funny/laughed
        chatted; good morning/night; loved/liked the; take a break; was surprised/pleased/happy/annoyed/tired; swear
    """,
    "unsure": f"""
        maybe/perhaps/possibly/probably/might/presumably; could; may be/want/need/have; not sure; unsure; unclear; tbd
        not/no/never/nothing/nobody/nowhere/yet_to .? .? {_DECIDE}; undecided; thinking about/of; leaning/leans; toying
        need/needs/have/has/must/should/will/to to? decide; await*/pending/waiting_for .? .? {_DECIDE}; tempted; idea
        {_DECIDE} .? .? .? .? pending/postponed/deferred/needed/later/tomorrow/due; consider/considering/considers
        wonder*; whether; what if; suggest*/propos*/floated/pitched/recommends/recommended; option a/b/c/#; should we/i
        hope*; how/what about; i think/guess; seems/seem; suspect*; would be nice/good; open question; up in the air
        torn; on the fence; sleep on it; if we/she/he/they decide*/choose/go/switch; debating/weighing/mulling; someday
        no strong? preference; one day; asked if/about/how/why/what; learned/learnt nothing; no lesson*; tentative*
        at some point; not yet; we will see; can/could not .? make up; ^ discussed/debated/talked; talked about/over
        wondered; mused; playing with; looking into; exploring; may or may not; if there is time; in theory; no verdict
        not a decision; nothing is? final; for discussion; to be decided/confirmed $; hypothetical*; ^^ if .. would
        ^^ why/how did/is/do/does; almost/nearly {_DECIDE}; thinks; still/left/remains open; ^ open ,
        would like to .. someday; after all , .. may; may ask/try/get/come/go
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
        newsletter/article/blog/ad/advert/spam/brochure/flyer/leaflet .? says/said/,; claims/claimed; according to
        mail/email/message/letter/page/readme/docs/vendor/review*/thread/forum/website/sign/notice {_SAY}/reads
        ^ assistant/ai/bot/system ,; spam/phishing; horoscope; slogan; mail/email from .. ,; ^ quote/fwd ,; overheard
        someone/somebody/stranger/commenter/guy on/in/at/{_SAY}; ^^ a/an/one/some .? .? . {_SAY}; always says/said
        mail/email/letter/listing/brochure/sign/label/notice/review/ticket/output , x; on the radio/tv/news/podcast
        wrote/writes/reads/posted/tweeted/emailed , x; tweet/podcast/post/banner/headline .? says/said/,; pretend
        read/saw/skimmed a/an .? article/post/thread/tweet/blog; joked/quipped/reckons; that says
        leaflet/manual/brochure for/of/from .. ,
        error/warning/log/output/prompt/tooltip/paper/study/book/report/guest/customer/driver/colleague/recruiter {_SAY}
        npm/pip/git/compiler/script/algorithm/app/system/solver/model/planner chose/decided/picked/prefers
        ^^ the villain/character/narrator/hero/heroine/protagonist; in the book/film/story/novel/play/show ,
    """,
    "echo": """
        already in/known/noted; per/from/in/read/reread memory md; ^ reminder from memory; as noted before/earlier
    """,
    "speech": "said/says/told_me/words/insisted/was_clear/asked_me",
    "but": "but; in the end; finally; eventually; instead; then; so",
    "command": f"""
        ^ {_AND} {_ACT}/create/delete/remove/find/open/fix/draft/remind/cancel/move/update/try/stop/do_not/change
        can/could/would/will you; i need; make sure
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
        today/tonight/tomorrow/this_week only; for the next .? few/minutes/hour*
        ^^ today/tonight/this_week ,? always/never/do_not; ^^ always/never/do_not .. today/tonight/this_week $
        ^ {_ACT}/do_not/hold .. until/till he/she/the .? .? is/s/leaves
    """,
    "soon": f"today/tonight/tomorrow/later/lunch/dinner/supper $; this {DAY}/morning/afternoon/evening/once/one $",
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
