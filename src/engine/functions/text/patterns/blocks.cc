#include "engine/functions/text/patterns/blocks.h"

#include <absl/strings/str_replace.h>

#include <charconv>

#include "base/text.h"

namespace forager::engine {
namespace {

constexpr std::string_view kBlocks =
    " BasicLatin=0-7F Latin1Supplement=80-FF LatinExtendedA=100-17F LatinExtendedB=180-24F IpaExtensions=250-2AF"
    " SpacingModifierLetters=2B0-2FF CombiningDiacriticalMarks=300-36F Greek=370-3FF GreekAndCoptic=370-3FF"
    " Cyrillic=400-4FF CyrillicSupplementary=500-52F CyrillicSupplement=500-52F Armenian=530-58F Hebrew=590-5FF"
    " Arabic=600-6FF Syriac=700-74F ArabicSupplement=750-77F Thaana=780-7BF Nko=7C0-7FF Samaritan=800-83F"
    " Mandaic=840-85F ArabicExtendedA=8A0-8FF Devanagari=900-97F Bengali=980-9FF Gurmukhi=A00-A7F Gujarati=A80-AFF"
    " Oriya=B00-B7F Tamil=B80-BFF Telugu=C00-C7F Kannada=C80-CFF Malayalam=D00-D7F Sinhala=D80-DFF Thai=E00-E7F"
    " Lao=E80-EFF Tibetan=F00-FFF Myanmar=1000-109F Georgian=10A0-10FF HangulJamo=1100-11FF Ethiopic=1200-137F"
    " EthiopicSupplement=1380-139F Cherokee=13A0-13FF UnifiedCanadianAboriginalSyllabics=1400-167F Ogham=1680-169F"
    " Runic=16A0-16FF Tagalog=1700-171F Hanunoo=1720-173F Buhid=1740-175F Tagbanwa=1760-177F Khmer=1780-17FF"
    " Mongolian=1800-18AF UnifiedCanadianAboriginalSyllabicsExtended=18B0-18FF Limbu=1900-194F TaiLe=1950-197F"
    " NewTaiLue=1980-19DF KhmerSymbols=19E0-19FF Buginese=1A00-1A1F TaiTham=1A20-1AAF Balinese=1B00-1B7F"
    " Sundanese=1B80-1BBF Batak=1BC0-1BFF Lepcha=1C00-1C4F OlChiki=1C50-1C7F SundaneseSupplement=1CC0-1CCF"
    " VedicExtensions=1CD0-1CFF PhoneticExtensions=1D00-1D7F PhoneticExtensionsSupplement=1D80-1DBF"
    " CombiningDiacriticalMarksSupplement=1DC0-1DFF LatinExtendedAdditional=1E00-1EFF GreekExtended=1F00-1FFF"
    " GeneralPunctuation=2000-206F SuperscriptsAndSubscripts=2070-209F CurrencySymbols=20A0-20CF"
    " CombiningMarksForSymbols=20D0-20FF CombiningDiacriticalMarksForSymbols=20D0-20FF LetterlikeSymbols=2100-214F"
    " NumberForms=2150-218F Arrows=2190-21FF MathematicalOperators=2200-22FF MiscellaneousTechnical=2300-23FF"
    " ControlPictures=2400-243F OpticalCharacterRecognition=2440-245F EnclosedAlphanumerics=2460-24FF"
    " BoxDrawing=2500-257F BlockElements=2580-259F GeometricShapes=25A0-25FF MiscellaneousSymbols=2600-26FF"
    " Dingbats=2700-27BF MiscellaneousMathematicalSymbolsA=27C0-27EF SupplementalArrowsA=27F0-27FF"
    " BraillePatterns=2800-28FF SupplementalArrowsB=2900-297F MiscellaneousMathematicalSymbolsB=2980-29FF"
    " SupplementalMathematicalOperators=2A00-2AFF MiscellaneousSymbolsAndArrows=2B00-2BFF Glagolitic=2C00-2C5F"
    " LatinExtendedC=2C60-2C7F Coptic=2C80-2CFF GeorgianSupplement=2D00-2D2F Tifinagh=2D30-2D7F"
    " EthiopicExtended=2D80-2DDF CyrillicExtendedA=2DE0-2DFF SupplementalPunctuation=2E00-2E7F"
    " CjkRadicalsSupplement=2E80-2EFF KangxiRadicals=2F00-2FDF IdeographicDescriptionCharacters=2FF0-2FFF"
    " CjkSymbolsAndPunctuation=3000-303F Hiragana=3040-309F Katakana=30A0-30FF Bopomofo=3100-312F"
    " HangulCompatibilityJamo=3130-318F Kanbun=3190-319F BopomofoExtended=31A0-31BF CjkStrokes=31C0-31EF"
    " KatakanaPhoneticExtensions=31F0-31FF EnclosedCjkLettersAndMonths=3200-32FF CjkCompatibility=3300-33FF"
    " CjkUnifiedIdeographsExtensionA=3400-4DBF YijingHexagramSymbols=4DC0-4DFF CjkUnifiedIdeographs=4E00-9FFF"
    " YiSyllables=A000-A48F YiRadicals=A490-A4CF Lisu=A4D0-A4FF Vai=A500-A63F CyrillicExtendedB=A640-A69F"
    " Bamum=A6A0-A6FF ModifierToneLetters=A700-A71F LatinExtendedD=A720-A7FF SylotiNagri=A800-A82F"
    " CommonIndicNumberForms=A830-A83F PhagsPa=A840-A87F Saurashtra=A880-A8DF DevanagariExtended=A8E0-A8FF"
    " KayahLi=A900-A92F Rejang=A930-A95F HangulJamoExtendedA=A960-A97F Javanese=A980-A9DF Cham=AA00-AA5F"
    " MyanmarExtendedA=AA60-AA7F TaiViet=AA80-AADF MeeteiMayekExtensions=AAE0-AAFF EthiopicExtendedA=AB00-AB2F"
    " MeeteiMayek=ABC0-ABFF HangulSyllables=AC00-D7AF HangulJamoExtendedB=D7B0-D7FF PrivateUseArea=E000-F8FF"
    " CjkCompatibilityIdeographs=F900-FAFF AlphabeticPresentationForms=FB00-FB4F ArabicPresentationFormsA=FB50-FDFF"
    " VariationSelectors=FE00-FE0F VerticalForms=FE10-FE1F CombiningHalfMarks=FE20-FE2F"
    " CjkCompatibilityForms=FE30-FE4F SmallFormVariants=FE50-FE6F ArabicPresentationFormsB=FE70-FEFF"
    " HalfwidthAndFullwidthForms=FF00-FFEF Specials=FFF0-FFFF LinearBSyllabary=10000-1007F"
    " LinearBIdeograms=10080-100FF AegeanNumbers=10100-1013F AncientGreekNumbers=10140-1018F"
    " AncientSymbols=10190-101CF PhaistosDisc=101D0-101FF Lycian=10280-1029F Carian=102A0-102DF OldItalic=10300-1032F"
    " Gothic=10330-1034F Ugaritic=10380-1039F OldPersian=103A0-103DF Deseret=10400-1044F Shavian=10450-1047F"
    " Osmanya=10480-104AF CypriotSyllabary=10800-1083F ImperialAramaic=10840-1085F Phoenician=10900-1091F"
    " Lydian=10920-1093F MeroiticHieroglyphs=10980-1099F MeroiticCursive=109A0-109FF Kharoshthi=10A00-10A5F"
    " OldSouthArabian=10A60-10A7F Avestan=10B00-10B3F InscriptionalParthian=10B40-10B5F"
    " InscriptionalPahlavi=10B60-10B7F OldTurkic=10C00-10C4F RumiNumeralSymbols=10E60-10E7F Brahmi=11000-1107F"
    " Kaithi=11080-110CF SoraSompeng=110D0-110FF Chakma=11100-1114F Sharada=11180-111DF Takri=11680-116CF"
    " Cuneiform=12000-123FF CuneiformNumbersAndPunctuation=12400-1247F EgyptianHieroglyphs=13000-1342F"
    " BamumSupplement=16800-16A3F Miao=16F00-16F9F KanaSupplement=1B000-1B0FF ByzantineMusicalSymbols=1D000-1D0FF"
    " MusicalSymbols=1D100-1D1FF AncientGreekMusicalNotation=1D200-1D24F TaiXuanJingSymbols=1D300-1D35F"
    " CountingRodNumerals=1D360-1D37F MathematicalAlphanumericSymbols=1D400-1D7FF"
    " ArabicMathematicalAlphabeticSymbols=1EE00-1EEFF MahjongTiles=1F000-1F02F DominoTiles=1F030-1F09F"
    " PlayingCards=1F0A0-1F0FF EnclosedAlphanumericSupplement=1F100-1F1FF EnclosedIdeographicSupplement=1F200-1F2FF"
    " MiscellaneousSymbolsAndPictographs=1F300-1F5FF Emoticons=1F600-1F64F TransportAndMapSymbols=1F680-1F6FF"
    " AlchemicalSymbols=1F700-1F77F CjkUnifiedIdeographsExtensionB=20000-2A6DF"
    " CjkUnifiedIdeographsExtensionC=2A700-2B73F CjkUnifiedIdeographsExtensionD=2B740-2B81F"
    " CjkUnifiedIdeographsExtensionE=2B820-2CEAF CjkCompatibilityIdeographsSupplement=2F800-2FA1F Tags=E0000-E007F"
    " VariationSelectorsSupplement=E0100-E01EF SupplementaryPrivateUseAreaA=F0000-FFFFF"
    " SupplementaryPrivateUseAreaB=100000-10FFFF";

}  // namespace

std::optional<std::pair<char32_t, char32_t>> FindUnicodeBlock(std::string_view name) {
  const std::string wanted = absl::StrReplaceAll(name, {{" ", ""}, {"_", ""}, {"-", ""}});
  for (const std::string_view block : SplitAt(kBlocks.substr(1), ' ')) {
    const size_t equals = block.find('=');
    if (!EqualsIgnoreCase(block.substr(0, equals), wanted)) continue;
    uint32_t first = 0;
    uint32_t last = 0;
    const char* dash = std::from_chars(&block[equals + 1], block.end(), first, 16).ptr;
    std::from_chars(dash + 1, block.end(), last, 16);
    return std::pair(first, last);
  }
  return std::nullopt;
}

}  // namespace forager::engine
