package helper;

public class Answer {
    public static int value() { return 41; }
}
