export { Button, FileButton, useBusy } from "./Button";
export { Dialog } from "./Dialog";
export { focusMistyped, SelectField, Switch, TextArea, TextField } from "./fields";
export { Icon, type IconName } from "./Icon";
export { Badge, Card, Notice, Page, Tabs } from "./layout";
export { LengthField, NumberField, type NumberProps } from "./NumberField";
export { Empty, ErrorState, Loading, Spinner } from "./states";
export { toast } from "./Toasts";
