import com.example.*;
import java.util.*;

class Probe extends Kit {
    public static void main(String[] args) throws Exception {
        var app = new OtpController();
        report(List.of(app.issue().matches("[1-9]\\d{5}")), followsSeed(app, () -> call(() -> app.issue() + app.issue())));
    }
}
