//! Each language's name in that language.

use crate::format_language_tag;
use crate::tag::LanguageTag;

/// Entries of a language subtag and a name. One string is smaller in the web player than a table.
const NAMES: &str = "af Afrikaans,am አማርኛ,ar العربية,az Azərbaycanca,be Беларуская,bg Български,\
    bn বাংলা,br Brezhoneg,bs Bosanski,ca Català,cs Čeština,cy Cymraeg,da Dansk,de Deutsch,\
    el Ελληνικά,en English,eo Esperanto,es Español,et Eesti,eu Euskara,fa فارسی,fi Suomi,\
    fil Filipino,fo Føroyskt,fr Français,fy Frysk,ga Gaeilge,gd Gàidhlig,gl Galego,gu ગુજરાતી,\
    ha Hausa,he עברית,hi हिन्दी,hr Hrvatski,ht Kreyòl ayisyen,hu Magyar,hy Հայերեն,id Indonesia,\
    ig Igbo,is Íslenska,it Italiano,ja 日本語,ka ქართული,kk Қазақша,km ខ្មែរ,kn ಕನ್ನಡ,ko 한국어,\
    ku Kurdî,ky Кыргызча,la Latina,lb Lëtzebuergesch,lo ລາວ,lt Lietuvių,lv Latviešu,mi Māori,\
    mk Македонски,ml മലയാളം,mn Монгол,mr मराठी,ms Melayu,mt Malti,my မြန်မာ,nb Norsk,ne नेपाली,\
    nl Nederlands,nn Nynorsk,pa ਪੰਜਾਬੀ,pl Polski,ps پښتو,pt Português,qu Runasimi,ro Română,\
    ru Русский,si සිංහල,sk Slovenčina,sl Slovenščina,so Soomaali,sq Shqip,sr Српски,sv Svenska,\
    sw Kiswahili,ta தமிழ்,te తెలుగు,th ไทย,tl Tagalog,tr Türkçe,uk Українська,ur اردو,uz O‘zbek,\
    vi Tiếng Việt,xh isiXhosa,yi ייִדיש,yo Yorùbá,zh 中文,zu isiZulu";

/// Returns the name that speakers of the language `code` use for it, with any region or script. An
/// unknown language is named by its tag.
pub fn format_language_name(code: &str) -> String {
    let tag = LanguageTag::parse(code);
    let mut entries = NAMES.split(',').filter_map(|entry| entry.split_once(' '));
    let Some((_, name)) = entries.find(|entry| entry.0 == tag.language) else {
        return format_language_tag(code);
    };
    match format_language_tag(code).split_once('-') {
        Some((_, variant)) => format!("{name} ({variant})"),
        None => name.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn language_has_its_own_name() {
        let names = ["ES", "pt_br", "uk", "vi", "tlh_latn"].map(super::format_language_name);
        let expected = [
            "Español",
            "Português (BR)",
            "Українська",
            "Tiếng Việt",
            "tlh-Latn",
        ];
        assert_eq!(names, expected);
    }
}
