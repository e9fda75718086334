package android.os;

public class LocaleList {
    public static LocaleList getDefault() { return new LocaleList(); }
    public String toLanguageTags() { return "ca-ES,es-ES"; }
}
