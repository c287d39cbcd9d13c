// Evaluated inside the page being read, with the name of the job to do.
(job) => {
  const CONSENT = /cookie|consent|gdpr|onetrust|didomi|usercentrics|sp_message|qc-cmp|truste|osano/i;
  const DECLINE = /^(reject|decline|deny|refuse|(only|use) (strictly )?(necessary|essential)|necessary only|alle ablehnen|ablehnen|tout refuser|refuser|rechazar|拒绝)/i;
  const DISMISS = /^(accept|agree|i agree|i accept|allow|ok|got it|continue|alle akzeptieren|akzeptieren|tout accepter|accepter|aceptar|同意|接受)/i;
  const WAITING = /^\W*(loading|please wait|fetching|one moment|wird geladen|chargement|cargando|загрузка|加载中|正在加载|載入中|読み込み中).{0,30}$/i;
  const NOT_CONTENT = "script, style, noscript, template, nav, footer, a, button, select";

  const banners = () =>
    [...document.querySelectorAll("body :is(div, section, aside, dialog, form, iframe):is([id], [class], [role], dialog)")].filter((box) => {
      const named = CONSENT.test(`${box.id} ${box.getAttribute("class")} ${box.getAttribute("aria-label")}`);
      const dialog = box.matches("dialog, [role$=dialog]") && /cookie/i.test(box.textContent);
      if (!named && !dialog) return false;
      const floats = /fixed|sticky/.test(getComputedStyle(box).position);
      const asks = box.querySelector("button, [role=button]") && box.textContent.length < 1500;
      return (floats || asks) && !box.querySelector("main, article");
    });

  // How much text there is to read, and whether the page says that more is coming.
  const measure = () => {
    const state = { letters: 0, waiting: false };
    const skipped = new Set(banners());
    const walk = (node) => {
      if (node.nodeType === Node.TEXT_NODE) {
        const text = node.data.trim();
        if (WAITING.test(text)) state.waiting = true;
        else state.letters += text.length + 2 * (text.match(/[\u3040-\u9fff]/g) || []).length;
      } else if (node.nodeType === Node.ELEMENT_NODE && !skipped.has(node) && !node.matches(NOT_CONTENT)) {
        if (!node.checkVisibility() && getComputedStyle(node).display === "none") return;
        if (node.matches("[aria-busy=true], [class*=spinner], [class*=skeleton]")) state.waiting = true;
        node.childNodes.forEach(walk);
        node.shadowRoot?.childNodes.forEach(walk);
      }
    };
    if (document.body) walk(document.body);
    return state;
  };

  // Some sites show nothing until their banner is answered. The cookies go when the page closes.
  const answerConsent = () => {
    const buttons = banners().flatMap((box) => [...box.querySelectorAll("button, [role=button]")]);
    const saying = (words) => buttons.find((button) => words.test(button.textContent.trim()));
    (saying(DECLINE) || saying(DISMISS))?.click();
  };

  // What linked style sheets do to an element's meaning, in the form that the parser reads from markup.
  const noteStyle = (element, twin) => {
    const style = getComputedStyle(element);
    const notes = [];
    if (style.display === "none") notes.push("display:none");
    else if (element.matches("span, a, small, b, strong, em") && style.display !== "inline") notes.push("display:block");
    else if (element.matches("div") && /^table(-row|-cell)?$/.test(style.display)) notes.push(`display:${style.display}`);
    if (style.textDecorationLine.includes("line-through")) notes.push("text-decoration:line-through");
    if (style.verticalAlign === "super") notes.push("vertical-align:super");
    if (style.display === "grid") notes.push(`grid-template-columns:${style.gridTemplateColumns}`);
    if (element.matches("li") && style.counterIncrement === "none") notes.push(`list-style:${style.listStyleType}`);
    for (const side of element.matches("span, a") ? ["Left", "Right"] : []) {
      if (parseFloat(style[`margin${side}`]) + parseFloat(style[`padding${side}`]) > 1) notes.push(`margin-${side.toLowerCase()}:1px`);
    }
    if (notes.length) twin.setAttribute("style", `${element.getAttribute("style") || ""};${notes.join(";")}`);
    for (const side of element.matches("span, i, li, td") && style.display !== "none" ? ["before", "after"] : []) {
      const drawn = /^"(.{1,4})"$/.exec(getComputedStyle(element, `::${side}`).content);
      if (drawn) twin.setAttribute(`data-drawn-${side}`, drawn[1]);
    }
    if (element.matches("input")) twin.toggleAttribute("checked", element.checked);
  };

  // The page's HTML without its banners, and with what shadow roots and style sheets show.
  const serialise = () => {
    banners().forEach((box) => box.remove());
    const inert = document.implementation.createHTMLDocument();
    const copy = (node, isShown) => {
      const twin = inert.importNode(node, false);
      if (node.localName === "style") return twin;
      if (isShown && node instanceof HTMLElement) noteStyle(node, twin);
      const slotted = node.assignedNodes?.() || [];
      const children = slotted.length ? slotted : (node.shadowRoot || node).childNodes;
      for (const child of children) twin.append(copy(child, isShown || child === document.body));
      return twin;
    };
    return copy(document.documentElement, false).outerHTML.toWellFormed();
  };

  return { measure, answerConsent, serialise }[job]();
}
