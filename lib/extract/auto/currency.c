#include "extract/auto/currency.h"

#include "base/map.h"
#include "base/mem.h"

enum { LONGEST_SIGN = 12, CODE_LENGTH = 3 };

/* Each is some codes, a colon, and the signs that stand for those. Each code stands for itself. */
static const char *const currencies[] = {
	"USD CAD AUD NZD MXN SGD HKD TWD ARS CLP COP UYU: $ ＄",
	"SEK NOK DKK ISK: kr kr. Kr Kr. KR",
	"JPY CNY: ¥ ￥",
	"CNY TWD: 元",
	"INR PKR LKR NPR: Rs Rs.",
	"USD: US$ U$S",
	"CAD: C$ CA$ CDN$",
	"AUD: A$ AU$",
	"NZD: NZ$",
	"SGD: S$",
	"HKD: HK$",
	"TWD: NT$",
	"MXN: MX$",
	"BRL: R$",
	"EUR: € Euro euro euros Eur eur",
	"GBP: £",
	"JPY: 円",
	"CNY: RMB",
	"KRW: ₩ ￦ 원",
	"INR: ₹",
	"SEK: :-",
	"CHF: Fr. SFr.",
	"PLN: zł Zł",
	"CZK: Kč",
	"HUF: Ft",
	"RON: lei Lei LEI",
	"BGN: лв лв.",
	"RSD: din. дин. рсд",
	"MKD: ден ден.",
	"HRK: kn",
	"TRY: ₺ TL",
	"RUB BYN: руб руб. Руб Руб. РУБ РУБ. р. р рублей",
	"RUB: ₽",
	"UAH: ₴ грн грн. Грн Грн.",
	"KZT: ₸ тг",
	"GEL: ₾",
	"ILS: ₪ ש\"ח ש״ח",
	"AED: د.إ",
	"SAR: ر.س ريال SR",
	"EGP: ج.م",
	"IRR: ریال",
	": تومان",
	"THB: ฿ บาท",
	"VND: ₫ đ VNĐ vnđ",
	"IDR: Rp Rp.",
	"MYR: RM",
	"PHP: ₱",
	"BDT: ৳ Tk",
	"NGN: ₦",
	"KES: KSh Ksh",
	"PEN: S/ S/.",
	"ZAR MAD QAR KWD BHD OMR JOD TND DZD GHS UZS AZN BAM MDL CRC DOP GTQ:",
};

/* The codes for a sign, up to a colon; or NULL. */
static const char *codes_of(Str sign)
{
	static _Thread_local Map signs;
	for (size_t i = signs.n ? COUNT(currencies) : 0; i < COUNT(currencies); i++) {
		for (Str rest = str_of(currencies[i]); rest.n;) {
			Str word = str_cut(&rest, ' ');
			word.n -= str_ends(word, S(":"));
			if (word.n)
				map_put(&signs, word, (void *)currencies[i]);
		}
	}
	return map_get(&signs, sign);
}

/* A byte of a Latin, Greek or Cyrillic letter, roughly. Other scripts do not part words so. */
static bool in_word(const char *byte, bool is_last)
{
	unsigned char first = (unsigned char)byte[is_last && (*byte & 0xC0) == 0x80 ? -1 : 0];
	return ascii_letter((char)first) || (first >= 0xC3 && first <= 0xD3);
}

Str currency_sign(Str text, bool at_end)
{
	for (size_t n = MIN(text.n, LONGEST_SIGN); n; n--) {
		Str sign = at_end ? str_from(text, text.n - n) : str_upto(text, n);
		const char *edge = at_end ? sign.p : sign.p + n;
		if (codes_of(sign) &&
		    (n == text.n || !in_word(edge - 1, true) || !in_word(edge, false)))
			return sign;
	}
	return S("");
}

Str currency_code(Str sign, Str hint, Str language)
{
	Str codes = str_of(codes_of(sign));
	codes = str_cut(&codes, ':');
	if (str_listed(codes, ' ', sign))
		return sign;
	if (codes.n <= CODE_LENGTH)
		return codes;
	/* A code starts with its country, which a language such as en-CA or sv may name. */
	Str country = language.n == strlen("en-CA") ? str_from(language, 3) : S("");
	for (Str rest = S("svSE nbNO nnNO noNO daDK isIS jaJP zhCN ruRU hiIN");
	     rest.n && !country.n;) {
		Str pair = str_cut(&rest, ' ');
		country = str_case_eq(str_upto(pair, 2), language) ? str_from(pair, 2) : country;
	}
	if (hint.n && str_listed(codes, ' ', hint))
		return hint;
	while (codes.n && country.n) {
		Str code = str_cut(&codes, ' ');
		if (str_case_starts(code, country))
			return code;
	}
	return S("");
}
