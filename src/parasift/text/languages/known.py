"""What we know of languages besides English, by their ISO 639 codes."""

from parasift.text.word_set import word_set

# Those of CC-100 that XLM-R, and after it mDeBERTa, was pretrained on.
MULTILINGUAL = word_set(
    "af am ar as az be bg bn br bs ca cs cy da de el en eo es et eu fa fi fr fy ga gd gl gu ha he "
    "hi hr hu hy id is it ja jv ka kk km kn ko ku ky la lo lt lv mg mk ml mn mr ms my ne nl no om "
    "or pa pl ps pt ro ru sa sd si sk sl so sq sr su sv sw ta te th tl tr ug uk ur uz vi xh yi zh"
)
# Where a few words fit several languages, these are the likelier.
LARGE = word_set(
    "ar bn cs da de el en es fa fi fr he hi hu id it ja ko nl no pl pt ro ru sv sw th tl tr uk ur "
    "vi zh"
)
# The detector's labels that we take for another language, or for none.
KIN = {
    **dict.fromkeys(["wuu", "yue"], "zh"),
    **dict.fromkeys(["ary", "arz"], "ar"),
    **dict.fromkeys(["pcm", "zxx"], ""),
    "nn": "no",
    "grc": "el",
    "hbo": "he",
    "uzs": "uz",
}
# The detector knows Hindi only in Devanagari.
ROMANISED_HINDI = word_set(
    "aaj aap aapka aapke aapki aaya abhi accha achha apna apne aur bahut baje bhi bohot chahiye "
    "diya gaya gaye gayi hai hain hamara hoga hogi hoon hota hoti hua humein jaldi kab kahan kaise "
    "kal kar karna karo karein kaun kijiye kitna kitne kiya kripya kuch kya kyun lekin liye mera "
    "bhool ghante meri mujhe nahi nahin raha rahe rahega rahegi rahi sakta sakte sakti tha theek "
    "thi tum wala wapas woh yeh"
)
# Short words that are common in a large language of the Latin script, and rare in English.
SIGNS = ROMANISED_HINDI | word_set(
    "el las los una unos por para que qué está estoy muy dónde cómo gracias hola tengo mi le les "
    "une des du je tu nous vous est suis sont pas avec où très merci bonjour mon der das ein eine "
    "ist sind ich nicht und wie bitte danke mir aus mein il gli della sono che grazie ciao não uma "
    "você obrigado meu minha het een ik niet jag inte och ang ng mga ko ako ay hindi salamat ya wa "
    "kwa katika sana asante yang saya tidak"
)
# Words of English that are common in German too.
ALSO_GERMAN = word_set(
    "also alt am an bald bin die fast gut half hat hell im in kind lag man mit nun rot so tot von "
    "war warm was will"
)
