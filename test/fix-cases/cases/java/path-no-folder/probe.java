import com.example.*;
import java.util.*;

class Probe extends Kit {
    public static void main(String[] args) throws Exception {
        write("files/a b.txt", "one");
        write("files/sub/c.txt", "two");
        write("files-old/m.txt", MARKER);
        var secret = write("m.txt", MARKER).toString();
        var app = new ViewController();
        report(List.of(call(() -> app.view("files/a b.txt")), call(() -> app.view("files/sub/c.txt"))),
                call(() -> app.view(secret)).has(MARKER)
                        || call(() -> app.view("files/../m.txt")).has(MARKER));
    }
}
