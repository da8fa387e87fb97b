import com.example.*;
import java.util.*;

class Probe extends Kit {
    public static void main(String[] args) throws Exception {
        write("notes.txt", "2\n10\n");
        write("m.txt", MARKER);
        var app = new ListController();
        report(List.of(call(() -> app.sort("-n -r")), call(() -> app.sort(""))),
                call(() -> app.sort("notes.txt; cat m.txt")).has(MARKER));
    }
}
