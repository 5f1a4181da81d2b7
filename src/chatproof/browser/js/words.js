// What sites commonly call things, in labels and in class names. Words only add to what layout and behaviour show.

const IN_SPACED_SCRIPT = /^[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]/u;

/** @param {string} stems separated by white space; "_" is a space, and a final "$" demands the end of a word */
function anyOf(stems) {
  const all = stems.trim().split(/\s+/);
  const startsWord = (/** @type {string} */ stem) => IN_SPACED_SCRIPT.test(stem);
  /** @param {string[]} some */
  const either = (some) => some.map((stem) => stem.replaceAll("_", " ").replace(/\$$/, "")).join("|");
  // Each \p{L} takes a page a millisecond to compile, so the stems share them.
  const group = (/** @type {string[]} */ some) => {
    const [whole, open] = [true, false].map((ends) => either(some.filter((stem) => stem.endsWith("$") === ends)));
    return [whole && `(?:${whole})(?!\\p{L})`, open].filter(Boolean).join("|");
  };
  const [spaced, other] = [group(all.filter(startsWord)), group(all.filter((stem) => !startsWord(stem)))];
  const source = [spaced && `(?<!\\p{L})(?:${spaced})`, other].filter(Boolean).join("|");
  return new RegExp(source, "iu");
}

/**
 * Whether a label is about the reply itself: "Show more" or "Continue writing", but not "Show more hotels".
 * @param {RegExp} words
 * @param {string} label
 */
export function saysOnly(words, label) {
  const others = label.replace(new RegExp(`(${words.source})\\p{L}*`, "iu"), "");
  const rest = others.replace(/(g[eé]n[eé]r|writ|respon|answer|antwort|reply|message|text|生成)\p{L}*/giu, "");
  return others !== label && !/\p{L}/u.test(rest);
}

const COMMENTS =
  "comment(s|aire|ario|o)?s?$ join_the_discussion leave_a_reply komm?ent comentar yorum reactie комментар коментар コメント 评论 댓글 reviews?$ bewertung отзыв";

export const WORDS = {
  chat: anyOf(`
  chat livechat webchat messenger assistant assistent asistent asystent asistan copilot concierge bot$ ai$ convers
  composer czat sohbet чат ассистент помощник συνομιλ チャット アシスタント 聊天 助手 客服 对话 對話 채팅 챗봇 상담
  دردش محادث گفتگو چت دستیار مساعد צ.אט चैट แชท trò_chuyện obrolan keskustel discut`),

  asking: anyOf(`
  say$ tell$ enquir inquir follow.?up ask messag question prompt talk reply type$ write frag nachricht schreib mensaj mensag pregunt pergunt escrib
  escrev écri ecri posez domand chied scriv skriv vraag bericht wiadomo pyta napisz fråg meddeland spør spørg besked melding
  kysy viesti zpráv dotaz mesaj soru pesan tanya вопрос сообщен спрос напи повідомл питан μήνυμα ερώτ 質問 メッセージ
  相談 消息 问题 問題 提问 咨询 訊息 메시지 질문 문의 رسال پیام سؤال اسأل הודע שאל संदेश सवाल पूछ ข้อความ ถาม tin_nhắn hỏi`),

  help: anyOf(`
  help support launcher widget agent hilfe berat aide ayuda ajuda aiuto assisten hulp pomoc hjälp hjælp hjelp apua
  yardım destek bantuan помо поддержк βοήθ ヘルプ サポート 問い合わせ 帮助 幫助 도움 עזרה मदद ช่วย hỗ_trợ`),

  start: anyOf(`
  start begin guest$ new$ continue get_started neue? nouve commenc démarr iniciar empez nuev nov[ao] começ inizia avvia nuov
  nieuw rozpoczn aloita başla mulai начать новый 開始 始める 开始 시작 ابدأ התחל`),

  send: anyOf(`
  send submit absend abschick envo[iy] envia envía invia verst[uü]ur verzend wyślij skicka lähetä odesl küld trimite
  gönder kirim gửi отправ надісл αποστολ 送信 发送 發送 傳送 전송 보내기 إرسال ارسال أرسل שלח שליחה भेज ส่ง`),

  stop: anyOf(`
  stopp?$ stoppen abort interrupt anhalten arrêt deten detén parar interromp ferma zatrzymaj durdur останов стоп 停止
  中止 중지 إيقاف עצור`),

  tool: anyOf(`
  attach upload file emoji smil mic voice record dictat speech camera image photo gif$ menu setting option clear reset
  delete close minimi cancel stop plus$ add$ new$ model mode$ scroll`),

  attach: anyOf(`
  attach upload files?$ paper.?clip clip$ document anhang anhäng hochlad datei joindre fichier adjunt archivo anex arquivo
  allega bijlage załącz bifoga прикреп файл 添付 附件 上传 첨부 إرفاق 📎`),

  addMore: anyOf("plus$ add$ images?$ photos?$ ^[+＋]$"),

  refusal: anyOf(`
  error$ fail(ed|ure)$ invalid unsupported rejected too_(large|big|many) exceeds not_(supported|allowed|sent|delivered)
  could_?n.?t$ can(no|.)t$ unable went_wrong fehlgeschlagen fehler$ ungültig zu_groß nicht_(unterstützt|erlaubt) erreur échec échou
  inválid erro$ errore$ mislukt błąd ошибк 失敗 失败 エラー 실패`),

  extra: anyOf(`
  newsletter subscribe$ feedback rate$ rating helpful abonnieren bewert hilfreich s.abonner évalu suscrib valorac`),

  back: anyOf(
    "cancel back$ skip reset clear abbrech zurück annul retour volver atrás отмен назад キャンセル 取消 취소",
  ),

  comment: anyOf(COMMENTS),

  otherForm: anyOf(`
  search filter find$ looking_for sign.?up suche recherch busca búsqueda pesquis cerca$ ricerca zoek szukaj sök søk søg haku hled ara$ cari$ поиск
  пошук найти αναζήτ 検索 搜索 搜尋 검색 بحث חיפוש खोज ค้นหา tìm_kiếm
  newsletter subscri abonn suscri inscri iscriv подпис 購読 订阅 구독 اشتر e.?mail courriel correo почт メール 邮箱 이메일 بريد
  ${COMMENTS} feedback coupon promo_code
  voucher post$ publish ticket post.?code zip$ user.?name (your|first|last|full)_name phone`),

  name: anyOf(`
  (nick|vor|nach)?name$ naam$ (pré)?nom$ nombre$ nome$ imię nazwisko namn$ navn$ nimi$ jméno adınız nama$ имя ім.я όνομα
  名前 氏名 姓名 이름 الاسم اسمك`),

  terms: anyOf("terms conditions privacy consent bedingung datenschutz voorwaarden condicion términos"),

  offer: anyOf("newsletter subscri marketing offers promot angebote werbung"),

  contact: anyOf(`
  contact kontakt contatt contato контакт get_in_touch write_to_us 問い合わせ 問合せ 联系我们 聯絡我們 iletişim`),

  offline: anyOf("leave_(us_)?a_message get_back_to_you offline hors_ligne hinterlassen 留言"),

  otherButton: anyOf(`
  top$ scroll cart basket bag$ checkout buy order book donat report kaufen bestell acheter compra warenkorb panier carrito feedback survey cookie privacy consent accessib
  share whatsapp telegram facebook call$ phone theme language menu search newsletter subscri log.?(in|out)$
  sign.?(in|up|out)$ delete clear oben$`),

  close: anyOf(`
  close dismiss minimi no.?_thanks not_now later schlie ferme cerrar fechar chiudi sluit zamknij stäng luk sulje kapat
  tutup закры 閉じる 关闭 關閉 닫기 إغلاق סגור ^[×✕✖╳x]$`),

  cookie: anyOf(`
  cookie consent gdpr tracking einwilligung toestemming ciastecz kakor eväste çerez süti informasjonskaps témoins
  traceurs куки クッキー 쿠키 ملفات_تعريف עוגיות कुकी คุกกี้`),

  privacy: anyOf("privacy datenschutz confidentialité privacidad vie_privée prywatno privat"),

  decline: anyOf(`
  reject declin deny refus disagree opt.?out necessary essential required_only only_required without_accept 
  (do_not|don.t)_(accept|agree|consent|allow|sell) no.?_thanks ablehn notwendig essenziell erforderlich ohne sans_accept nécessaire rechaz necesari rejeit recus
  necessári rifiut necessari senza_accett weiger afwijz noodzakelijk odrzu niezbędn avvis avböj neka nödvändig afvis
  nødvendig hylkää kiellä välttämät odmít nezbytn elutas resping reddet zorunlu tolak từ_chối отклон отказ необходим
  відхил απόρρ 拒否 必要な 必須 同意しない 拒绝 拒絕 必要 거부 필수 رفض الضروري דחה דחי अस्वीकार ปฏิเสธ`),

  accept: anyOf(`
  accept allow agree ok$ okay got_it understand akzept zustimm erlaub einverstanden verstanden j.accepte autoris acept
  aceit accett akkoord toestaan akcept zgadzam godkänn godta tillad hyväksy salli přijm souhlas elfogad kabul terima
  setuju принять принима соглас αποδοχ 同意 許可 接受 允许 동의 허용 수락 قبول موافق אשר מסכים स्वीकार ยอมรับ chấp_nhận`),

  settings: anyOf(`
  setting preferenc manage customi option more$ detail einstell anpass paramètr personnalis gérer configur ajustes
  personaliz gestion impostazion instelling ustawien inställning asetuk ayar настро 設定 设置 설정 إعدادات הגדרות`),

  save: anyOf("save confirm speicher bestätig enregistr guardar salva opslaan zapisz сохран 保存 저장 حفظ"),

  busy: anyOf(`
  typing$ loading$ loader$ spinner$ pending$ thinking$ streaming$ generating$ busy$ running$ skeleton$ caret$ blink`),

  typing: anyOf(`
  typing$ is_(writing|replying|thinking) schreibt tippt écrit escribiendo digitando scrivendo typt pisze skriver kirjoittaa
  yazıyor mengetik печатает друкує πληκτρολογ 入力中 正在输入 正在輸入 입력_중 يكتب מקליד`),

  showMore: anyOf(`
  (show|read|see|view)_(more|all|full|the_rest)$ ^expand$ (…|[.][.])_?more$ mehr_(anzeigen|lesen) weiterlesen (voir|afficher|lire)_(plus|la_suite)
  (ver|leer|ler|mostrar)_m(ás|ais) (mostra|leggi)_(di_più|altro|tutto) (lees|toon)_meer meer_(lezen|tonen) (pokaż|czytaj)_więcej
  visa_mer показать_(ещё|еще|полностью) читать_далее もっと見る 続きを読む 展开 展開 显示更多 더_?보기 عرض_المزيد`),

  showLess: anyOf("(show|read|see|view)_less$ weniger_anzeigen voir_moins (ver|mostrar)_menos 收起"),

  continue: anyOf(`
  continu keep_going go_on$ resume$ weiter$ fortsetz fortfahr poursuiv prosegu doorgaan ga_verder kontynu fortsätt devam
  lanjut продолж 続け 続行 继续 繼續 계속 متابعة המשך`),

  copy: anyOf(`
  copy copi[aeé] kopi clipboard kopyala salin sao_chép копир скопир копію αντιγραφ コピー 复制 複製 복사 نسخ העתק कॉपी คัดลอก`),

  signIn: anyOf(`
  (sign|log).?(in|on)$ sso$ single_sign anmeld einlogg se_connecter connectez connexion identifiez inicia(r)?_sesión
  iniciar_sessão accedi inloggen zaloguj logga_in logg_inn log_ind kirjaudu přihl giriş_yap masuk$ đăng_nhập войти увійти
  ログイン サインイン 登录 登入 로그인 تسجيل_الدخول התחבר เข้าสู่ระบบ`),

  provider: anyOf(`
  (sign|log).?in_(with|using|via) sso$ single_sign (anmelden|einloggen)_(mit|über) mit_\\S+_anmelden connecter_avec
  sesión_con accedi_con inloggen_met войти_через
  (continue_with|weiter_mit|continuer_avec|continuar_co[nm])_(google|microsoft|apple|github|facebook|linkedin|e.?mail)`),

  challenge: anyOf(`
  (verify|verifying|confirm|prove|sure|checking)_(that_|if_)?you(.re|_are)_(a_)?(human|not_a_(ro)?bot) are_you_(a_)?(human|robot)
  i(.|_a)m_(not_a_robot|human) checking_(your_browser|if_the_site_connection) (human|bot)_(verification|check)
  unusual_traffic press_(&|and)_hold (complete|solve|enter)_(the|this)_(captcha|security_check) kein_roboter ein_mensch_sind
  pas_un_robot êtes_(un_)?humain no_soy_un_robot eres_(un_)?humano não_sou_um_robô non_sono_un_robot geen_robot
  не_робот ロボットではありません 人机验证 로봇이_아닙니다`),
};

const LANGUAGES = `code txt (plain.?)?text json[c5l]? ya?ml toml ini xml html s?css csv markdown md diff sqlite cypher
  (my|pg|postgre|t-|pl/?)?sql sparql graphql bash z?sh shell console terminal powershell python py javascript jsx?
  typescript tsx? java kotlin swift go rust ruby php c c[+][+] cpp c# csharp dockerfile http`;
export const LANGUAGE = new RegExp(`^(${LANGUAGES.replace(/\s+/g, "|")})$`, "i");
export const CODE_HEADER_NAME = /(^| )(lang|language|file ?name|code( ?block)? (header|title|label|info|toolbar))( |$)/;
export const LINE_NUMBER_NAME = /(^| )(line ?(numbers?|nums?|nos?)|gutter|ln( n| numbers)?|lnt)$/;

// These two are matched against the end of one class name: "message-time", but not "message-with-avatar".
export const LABEL_NAME =
  /(^| )(?<!(with|has|no|show|hide|text|bg) )(avatar|author|sender|name|username|nickname|time|timestamp|date|meta|metadata|receipt|status|hint|disclaimer|feedback|rating|sources?|citations?|references|suggestions?|actions|toolbar|reasoning|thinking|thoughts?|tool( call)?)$/;
export const CARD_NAME = /(^| )(?<!(bg|text|border) )card$/;
