package android.provider;

public class Settings {
    public static final String ACTION_APPLICATION_DETAILS_SETTINGS = "details";
}
