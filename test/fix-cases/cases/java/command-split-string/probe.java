import com.example.*;
import java.util.*;

class Probe extends Kit {
    public static void main(String[] args) throws Exception {
        write("notes.txt", "a\nb\nc\n");
        write("m.txt", MARKER);
        var app = new CountController();
        report(List.of(call(() -> app.head("1")), call(() -> app.head("2"))),
                call(() -> app.head("1 m.txt")).has(MARKER));
    }
}
