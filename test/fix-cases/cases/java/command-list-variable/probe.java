import com.example.*;
import java.util.*;

class Probe extends Kit {
    public static void main(String[] args) throws Exception {
        write("notes.txt", "b c\nit's\na b c\n");
        write("m.txt", MARKER);
        var app = new GrepController();
        report(List.of(call(() -> app.grep("b c")), call(() -> app.grep("it's"))),
                call(() -> app.grep("\" notes.txt; cat m.txt; echo \"")).has(MARKER));
    }
}
