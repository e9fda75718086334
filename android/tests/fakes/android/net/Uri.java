package android.net;

public class Uri {
    public static Uri fromParts(String scheme, String part, String fragment) { return new Uri(); }
}
