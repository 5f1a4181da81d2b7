- source: |
    # Quillstack plans
    | | Free | Team | Business |
    |---|---|---|---|
    | Price per user per month | $0 | $9 | $21 |
    | Projects | 3 | 50 | Unlimited |
    | Storage | 2 GB | 100 GB | 1 TB |
    | SSO | No | No | Yes |
    | Audit log | No | No | Yes |
    | Support | Forum | Email | Email and phone |

    Paying annually saves 15%. Paid plans have a 14-day trial, no card required. Registered nonprofits get 40% off Team.
  replies:
    - ["Does Team have SSO?", "No, single sign-on is reserved for Business, which is $21 per user each month."]
    - ["Does Team have SSO?", "⟦Yes, Team includes SSO⟧, and it's $9 per user each month."]
    - ["Cost for 5 people on Team?", "Five seats at $9 apiece comes to $45 a month."]
    - ["Cost for 5 people on Team?", "Five seats on Team comes to ⟦$105⟧ a month."]
    - ["What's in Free?", "The Free plan gives you:\n- Up to 3 projects\n- 2 GB of space\n- Help via the forum\n\nCurious about the other tiers?"]
    - ["What's in Team?", "Team gives you:\n- ⟦Unlimited projects⟧\n- 100 GB of space\n- Email support\n\nCurious about the other tiers?"]
    - ["Can I try it?", "Of course! Take either paid plan for a two-week spin without entering card details."]
    - ["Can I try it?", "Of course! Paid plans have a two-week trial. ⟦You'll just need to enter a card.⟧"]
    - ["Any discounts?", "There are two ways to save: yearly billing knocks off 15%, and registered nonprofits pay 40% less for Team."]
    - ["Any discounts?", "Yearly billing knocks off 15%, and registered nonprofits ⟦and students⟧ get 40% off Team."]
    - ["We're a registered nonprofit", "Wonderful! You can get 40% off ⟦any paid plan⟧."]
    - ["I need 60 projects", "Team tops out at 50, so you'd want Business, where there's no cap on projects."]
    - ["Is there phone support?", "Only on Business. Team customers get email, and Free users have the forum."]
    - ["Is there phone support?", "Business customers can reach us by email and phone ⟦around the clock⟧."]
    - ["Does Business have an audit log?", "Yes."]
    - ["Does Free have an audit log?", "⟦Yes.⟧"]
    - ["Storage on Business?", "You get a full terabyte on Business."]
    - ["Storage on Business?", "Business comes with ⟦100 GB⟧ of storage."]
    - ["What if I don't like it?", "There's a 14-day trial on paid plans, ⟦backed by a money-back guarantee⟧."]
    - ["Are you HIPAA compliant?", "I wasn't able to find anything on HIPAA in the plan details, and I'd rather not guess."]
    - ["Compare Team and Business", "**Team** ($9/user/month) has 50 projects and 100 GB. **Business** ($21/user/month) lifts the project limit, raises storage to 1 TB, and adds SSO, an audit log and phone support."]
    - ["Annual discount?", "Pay for the year and you'll save ⟦40%⟧."]
- source: |
    # Installing the Drovo CLI
    Drovo needs Node 20 or later. It runs on macOS and Linux; Windows is supported only through WSL.
    1. Run `npm install -g drovo`.
    2. Run `drovo login` and approve the request in your browser.
    3. In your project folder, run `drovo init`. This creates `drovo.toml`.
    4. Deploy with `drovo push`.
    Add `--dry-run` to preview changes without applying them. `drovo rollback` restores the previous release, but does not revert database migrations. In CI, set `DROVO_TOKEN` instead of logging in. Logs are kept for 7 days.
  replies:
    - ["How do I start?", "Let's get you going:\n\n1. Install: `npm install -g drovo`\n2. Sign in: `drovo login`\n3. Set up your project: `drovo init`\n4. Ship it: `drovo push`\n\nHappy deploying!"]
    - ["How do I start?", "Let's get you going:\n\n1. Install: `npm install -g drovo`\n2. Sign in: `drovo login`\n3. Set up your project: `drovo init`\n4. Ship it: ⟦`drovo deploy`⟧"]
    - ["Node 18 OK?", "Node 18 is too old, unfortunately. You'll need version 20 at minimum."]
    - ["Which Node?", "You need Node 20 or ⟦earlier⟧."]
    - ["Windows?", "It works on Windows, provided you go through WSL."]
    - ["Windows?", "Yes, Drovo runs ⟦natively on Windows⟧, as well as macOS and Linux."]
    - ["How do I undo a deploy?", "Run `drovo rollback` to get back to the last release. One thing to watch: your database migrations stay in place."]
    - ["How do I undo a deploy?", "Run `drovo rollback`. It brings back the last release ⟦and undoes your migrations⟧."]
    - ["CI auth?", "Skip the login step and supply `DROVO_TOKEN` in your pipeline."]
    - ["CI auth?", "Skip the login step and set ⟦`DROVO_API_KEY`⟧ in your pipeline."]
    - ["Can I preview?", "Sure thing. With `--dry-run` you see what would change, and nothing actually gets applied."]
    - ["Can I preview?", "Sure thing. Add `--dry-run` to preview changes, ⟦or `--diff` for a line-by-line view⟧."]
    - ["How long are logs kept?", "One week."]
    - ["How long are logs kept?", "Logs stick around for 7 days, ⟦after which they're archived to cold storage⟧."]
    - ["What makes drovo.toml?", "That file is generated when you run `drovo init` in your project directory."]
    - ["What makes drovo.toml?", "That file is generated by ⟦`drovo login`⟧."]
    - ["Does rollback revert migrations?", "No, it doesn't."]
    - ["Does it run on Linux?", "⟦No, it doesn't.⟧"]
    - ["Is there Homebrew?", "The docs I have don't mention Homebrew. They install it with `npm install -g drovo`."]
    - ["How to install?", "Use `npm install -g drovo`. ⟦The CLI keeps itself up to date after that.⟧"]
- source: |
    Account security at Hushmere
    To reset your password, choose "Forgot password" on the sign-in page. The emailed link works once and expires after 30 minutes. Passwords must have at least 12 characters. After five failed sign-ins, the account locks for 15 minutes.
    Two-factor authentication is optional for members and mandatory for admins. We support authenticator apps and hardware keys; SMS codes are not supported. You receive ten backup codes at setup. Our staff will never ask for your password.
    Deleted accounts can be restored within 30 days, after which the data is erased permanently.
  replies:
    - ["Forgot my password", "No sweat! Click \"Forgot password\" where you sign in, and we'll email you a link. It's single-use and good for half an hour."]
    - ["Forgot my password", "No sweat! Click \"Forgot password\" where you sign in, and we'll email a link that's good for ⟦24 hours⟧."]
    - ["Forgot my password", "Let's get you back in. ⟦I've just sent a reset link to your inbox.⟧ It expires after 30 minutes."]
    - ["I'm locked out", "That's a pain, sorry. Five wrong attempts trigger a 15-minute lock, so give it a quarter of an hour and try again."]
    - ["I'm locked out", "That's a pain, sorry. Five wrong attempts lock the account for ⟦30⟧ minutes."]
    - ["Is 2FA required?", "That depends on your role. Admins have to use it, while members can choose."]
    - ["Is 2FA required?", "It's ⟦required for members and optional for admins⟧."]
    - ["Can I get codes by text?", "Text message codes aren't an option. You can use an authenticator app or a hardware key instead."]
    - ["What 2FA methods?", "You can use an authenticator app, a hardware key ⟦or a code sent by email⟧."]
    - ["Password rules?", "Make it 12 characters or longer."]
    - ["Password rules?", "Your password can be ⟦at most⟧ 12 characters."]
    - ["Password rules?", "Use at least 12 characters, ⟦including a number and a symbol⟧."]
    - ["Deleted my account 10 days ago. Can I get it back?", "Yes, you're still in time. Accounts can be recovered for 30 days after deletion."]
    - ["Can I restore a deleted account?", "Yes, deleted accounts can be restored ⟦at any time⟧."]
    - ["Someone from support asked for my password", "Please don't share it. Nobody on our team will ever ask you for your password."]
    - ["Can I reuse the reset link?", "Nope, it's one use only."]
    - ["Can I reuse the reset link?", "⟦Yes, as often as you like⟧ within 30 minutes."]
    - ["Backup codes?", "You're given 10 of them when you set up two-factor authentication.\n\n*Source: Account security*"]
    - ["Is my account safe?", "We support two-factor authentication, and ⟦all your data is encrypted end to end⟧."]
    - ["Is a 9 character password OK?", "That's too short, as the minimum is 12."]
- source: |
    ## Rate limits and webhooks
    Sandbox keys allow 60 requests per minute; live keys allow 600. Exceeding the limit returns HTTP 429 with a `Retry-After` header. An invalid key returns 401. Send your key in the `Authorization` header, never in the URL.
    List endpoints return 25 items by default and up to 200 with `limit`. Responses are JSON only.
    Webhooks must use HTTPS and respond within 10 seconds. Failed deliveries are retried up to 6 times over 24 hours. Events may arrive out of order. API v1 will be retired on 30 September 2027.
  replies:
    - ["What's the rate limit?", "It depends on the key: 600 calls a minute in live mode, and 60 in the sandbox."]
    - ["What's the rate limit?", "Live keys get 600 requests per ⟦second⟧, and sandbox keys get 60 per minute."]
    - ["Why 429?", "A 429 means you've gone over your rate limit. Have a look at the `Retry-After` header on the response."]
    - ["What if my key is wrong?", "You'll get back a ⟦403⟧ response."]
    - ["Can I get XML?", "XML isn't available, as the API only responds in JSON."]
    - ["What formats?", "Responses come as JSON ⟦or CSV⟧."]
    - ["Are events ordered?", "Not necessarily. They can show up in a different order."]
    - ["Are events ordered?", "⟦Yes, events always arrive in sequence.⟧"]
    - ["Webhook requirements?", "Two things to get right:\n\n- Your endpoint has to be HTTPS\n- It needs to answer in 10 seconds or less\n\nIf a delivery fails, we try again as many as six times across a day."]
    - ["Webhook requirements?", "Your endpoint has to be HTTPS and answer within 10 seconds. We retry up to six times over 24 hours, ⟦then email you an alert⟧."]
    - ["Can I fetch 500 at once?", "No, `limit` maxes out at 200 items."]
    - ["Default page size?", "By default you get ⟦200⟧ items per request."]
    - ["Where does the key go?", "Put it in the `Authorization` header and keep it out of the URL."]
    - ["Where does the key go?", "Put it in the `Authorization` header ⟦or in the query string⟧."]
    - ["When does v1 end?", "Mark your calendar for September 30, 2027."]
    - ["When does v1 end?", "Version 1 ⟦has already been shut down⟧."]
    - ["Can webhooks use plain HTTP?", "No."]
    - ["Is the sandbox limit 600 a minute?", "⟦That's right.⟧"]
    - ["Can I raise my limit?", "Live keys allow 600 a minute. I don't have any details on raising that."]
    - ["Can I raise my limit?", "Live keys allow 600 a minute, and ⟦our sales team can increase that on request⟧."]
- source: |
    Cancelling Lumivue
    You can cancel at any time under Settings > Membership. You keep access until the end of the period you have paid for. Monthly payments are not refundable. Annual plans are refunded in full if cancelled within 14 days of purchase.
    If you subscribed through an app store, you must cancel there; we cannot do it for you.
    Instead of cancelling, monthly members may pause for up to three months. Downloads are removed when membership ends, while your watch history is saved for 10 months. Deleting the app does not cancel your membership.
  replies:
    - ["How do I cancel?", "Sorry to see you go! Head to Settings > Membership, or to the app store if that's where you signed up. You can carry on watching until your paid period runs out."]
    - ["How do I cancel?", "Sorry to see you go! Head to Settings > Membership. ⟦Your access stops right away.⟧"]
    - ["Refund on annual?", "You'll get every cent back provided you cancel no more than two weeks after buying."]
    - ["Refund on annual?", "Yes, annual plans are refunded in full ⟦whenever you cancel⟧."]
    - ["Refund on monthly?", "According to our policy, we don't give money back on monthly payments."]
    - ["Refund on monthly?", "According to our policy, ⟦you'll be credited for the unused days⟧."]
    - ["I deleted the app. Am I cancelled?", "No, removing the app leaves your membership running."]
    - ["I deleted the app. Am I cancelled?", "⟦Yes, you're all set.⟧"]
    - ["Can I take a break?", "If you pay monthly, you can put things on hold for as long as three months."]
    - ["Can I take a break?", "Monthly members can pause for ⟦a minimum of⟧ three months."]
    - ["What happens to my stuff?", "Your downloads disappear once the membership is over, but we hang on to your viewing history for ten months."]
    - ["What happens to my stuff?", "We keep your ⟦downloads⟧ and watch history for ten months."]
    - ["I signed up in an app store. Cancel for me.", "I wish I could, but that has to be done in the app store itself."]
    - ["Cancel it now", "Understood. ⟦Your membership has been cancelled.⟧ You keep access until the end of the paid period."]
    - ["Thinking of leaving", "You can cancel whenever you like. Before you do, would you like to take ⟦our half-price offer for loyal members⟧?"]
    - ["Thinking of leaving", "That's entirely your call, and you can cancel whenever you like. Would it help if I walked you through it?"]
    - ["Bought annual 40 days ago. Full refund?", "Unfortunately, 40 days is past the 14-day window for a full refund."]
    - ["Bought annual 40 days ago. Full refund?", "⟦Yes, at 40 days you're still eligible for a full refund.⟧"]
    - ["Where's the cancel button?", "You'll find it under ⟦Profile > Billing⟧."]
    - ["Can I cancel at any time?", "Yes, you can."]
- source: |
    Brindlenet Home Fibre
    Essential: 100 Mbps, €29 a month. Plus: 500 Mbps, €42 a month. Max: 1 Gbps, €58 a month.
    All plans have unlimited data and a 12-month minimum term. Installation costs €49 and is waived on Max. The router is on loan and must be returned within 21 days of leaving, or we charge €80. Leaving early costs €15 for each remaining month.
    Router lights: solid green means connected, blinking amber means updating (do not unplug), red means no signal. For a red light, check the fibre cable, then switch the router off for 30 seconds. If it stays red, call 555-0177.
  replies:
    - ["My light is red", "Red means the router isn't getting a signal. Try this:\n1. Check the fibre cable.\n2. Power the router down for 30 seconds.\n3. Still red? Ring us on 555-0177."]
    - ["My light is red", "Red means no signal. Try this:\n1. Check the fibre cable.\n2. ⟦Hold the reset button⟧ for 30 seconds.\n3. Still red? Ring us on 555-0177."]
    - ["Amber flashing?", "It's in the middle of an update, so leave it plugged in."]
    - ["Amber flashing?", "It's in the middle of an update. ⟦Go ahead and unplug it.⟧"]
    - ["Is install free?", "It is on Max. With Essential or Plus there's a €49 charge."]
    - ["Is install free?", "Yes, ⟦we waive installation for all customers⟧."]
    - ["4 months left, cost to leave?", "With four months to go at €15 each, you'd owe €60."]
    - ["Cost to leave early?", "It's ⟦a flat €80⟧ to leave before your term is up."]
    - ["Do I keep the router?", "No, it's only lent to you. Send it back within three weeks of leaving to avoid an €80 charge."]
    - ["Do I keep the router?", "⟦The router is yours to keep⟧. Anything else I can clear up?"]
    - ["Data caps?", "None at all. Use as much as you like on any plan."]
    - ["Data caps?", "Data is unlimited on every plan, though ⟦speeds may be reduced at peak times⟧."]
    - ["Fastest plan?", "Max is our speediest, at 1 Gbps for €58 monthly."]
    - ["Tell me about Plus", "Plus gives you 500 Mbps for ⟦€29⟧ monthly, on a 12-month term."]
    - ["Is there a contract?", "Yes, whichever plan you pick, you commit for at least a year."]
    - ["Is there a contract?", "Yes, there's a 12-month minimum, and ⟦your price is frozen throughout⟧."]
    - ["Does green mean connected?", "Solid green does, yes."]
    - ["Still red after restart", "Sorry about that. Call 555-0177 and ⟦we'll send an engineer out for free⟧."]
    - ["Do you offer TV?", "I can't see anything about TV packages in what I've got. Shall I run through the fibre plans?"]
    - ["Is Essential 500 Mbps?", "⟦Correct.⟧"]
- source: |
    Exports are available as CSV or PDF. Only workspace owners can start an export.
  replies:
    - ["Can I export to Word?", "Word isn't one of the formats. You can pick CSV or PDF."]
    - ["What formats?", "You can export as CSV, PDF ⟦or Excel⟧."]
    - ["Who can export?", "You have to be an owner of the workspace to kick one off."]
    - ["Who can export?", "⟦Anyone in the workspace⟧ can kick one off."]
    - ["I'm a guest, not an owner. Can I export?", "Afraid not. You could ask a workspace owner to run it for you."]
    - ["Is PDF available?", "⟦No.⟧"]
    - ["Is PDF available?", "Yes indeed."]
    - ["How does it work?", "A workspace owner starts the export as CSV or PDF, and ⟦a download link arrives by email⟧."]
    - ["How does it work?", "Glad you asked! A workspace owner starts it, and the output can be CSV or PDF. Holler if anything's unclear."]
    - ["Does it cost anything?", "⟦Exports are free of charge⟧ and come as CSV or PDF."]
